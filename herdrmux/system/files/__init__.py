"""Reading and writing herdrmux's own files and agents' settings."""
