"""The server's side of the inbox and the sidebar."""
