"""Watching the agents in panes, and telling people about them."""
