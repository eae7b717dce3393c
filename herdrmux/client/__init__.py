"""The attached client: it owns the user's terminal, and holds no session state."""
