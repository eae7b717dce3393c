"""What the keeper holds for the server that follows a crash."""
