"""The tree that divides a window among its panes, with tmux's arithmetic."""
