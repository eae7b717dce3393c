"""Clients that are attached to a terminal: their frames, and what follows from their presence."""
