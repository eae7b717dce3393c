"""Typing at an agent, as a state machine: what is seen goes in, and keys come out."""
