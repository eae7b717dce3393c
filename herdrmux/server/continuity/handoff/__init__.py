"""Passing everything to a new server, for an upgrade."""
