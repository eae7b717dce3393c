"""What agents write down of their conversations."""
