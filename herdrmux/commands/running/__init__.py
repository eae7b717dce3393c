"""Declaring commands and running them."""
