"""What the commands that show a prompt, picker, popup or editor share."""
