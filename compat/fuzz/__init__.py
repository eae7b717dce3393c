"""Random input, most of it given to tmux too."""
