"""Writes the generated parts of the manual."""
