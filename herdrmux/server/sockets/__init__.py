"""The tmux socket and the API socket, and the connections that come in on them."""
