"""Finishing a command that is being typed."""
