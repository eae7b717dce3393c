"""Finding, claiming and calling a server's sockets."""
