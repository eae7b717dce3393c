"""Sixel images on a screen."""
