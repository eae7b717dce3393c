"""Being tmux's client: its flags, its protocol, and starting a server."""
