"""Plugins: herdr's, which are programs, and Python ones, which run inside the server."""
