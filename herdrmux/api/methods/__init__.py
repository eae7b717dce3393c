"""One module a group of methods. Every module here is loaded."""
