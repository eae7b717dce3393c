"""What one client shows over its screen."""
