"""What the server does for the inbox and the sidebar of a client, on this machine or another."""
