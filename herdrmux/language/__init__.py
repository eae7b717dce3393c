"""tmux's language: commands, formats, styles and key names. No I/O."""
