"""Bringing agents back: after a restore, a sleep or a restart, and as copies."""
