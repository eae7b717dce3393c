"""Other machines' servers, reached through the system's ssh."""
