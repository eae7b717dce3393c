"""What formats can say about the model."""
