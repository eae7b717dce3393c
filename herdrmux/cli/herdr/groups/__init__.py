"""One module a group, each with a `GROUP`. `cli/verbs.py` lists them."""
