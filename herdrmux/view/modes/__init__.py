"""What a pane shows in place of its screen."""
