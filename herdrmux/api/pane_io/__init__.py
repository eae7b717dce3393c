"""Typing into panes, reading them and following them."""
