"""Checks against real agents and their recordings."""
