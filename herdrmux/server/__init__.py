"""The server: one thread and one event loop around the model."""
