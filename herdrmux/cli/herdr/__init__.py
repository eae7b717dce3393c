"""The herdr-style command line: groups of commands over the socket API."""
