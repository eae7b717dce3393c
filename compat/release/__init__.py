"""Holding the checkout to what a released commit stored, spoke and accepted."""
