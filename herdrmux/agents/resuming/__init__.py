"""The line that brings an agent's conversation back."""
