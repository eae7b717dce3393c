"""Bringing in what is open in tmux."""
