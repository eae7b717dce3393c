"""A server's start and end, and its link to the keeper."""
