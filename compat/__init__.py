"""What holds herdrmux against tmux 3.6a. See docs/contributing/testing.md."""
