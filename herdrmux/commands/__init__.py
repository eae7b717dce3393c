"""tmux's commands: the machinery that runs them, and one module for each family."""
