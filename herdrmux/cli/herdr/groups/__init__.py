"""One module a group, each with a `GROUP`. `cli/verbs` lists them."""
