"""What a command acts on, and how it is named."""
