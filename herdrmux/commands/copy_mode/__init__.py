"""What keys and the mouse do in copy mode."""
