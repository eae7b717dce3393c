"""Modes that show a tree of things to choose from, above a preview of the selected one."""
