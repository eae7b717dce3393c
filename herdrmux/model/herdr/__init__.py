"""What herdr's vocabulary adds to tmux's model."""
