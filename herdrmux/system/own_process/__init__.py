"""This process itself: its name, environment, limits and memory."""
