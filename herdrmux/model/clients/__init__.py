"""What the server knows of a client besides its session."""
