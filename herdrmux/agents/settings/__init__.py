"""Adding our hook to the text of an agent's settings, and taking it out, with all else kept.

Each module raises ValueError for a text that it cannot edit.
"""
