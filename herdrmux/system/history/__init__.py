"""Searching earlier conversations. All of it blocks, so a server runs it as another process."""
