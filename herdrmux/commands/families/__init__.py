"""One module for each family of commands. Each is found and loaded by `registry`."""
