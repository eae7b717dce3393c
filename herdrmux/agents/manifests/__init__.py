"""The files that describe agents: their format, and which are in force."""
