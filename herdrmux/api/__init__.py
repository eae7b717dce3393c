"""herdr's socket API: its methods and events, over the same operations as tmux's commands."""
