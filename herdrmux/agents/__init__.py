"""Knowing a coding agent, and what it is doing, from its process and its screen. No I/O."""
