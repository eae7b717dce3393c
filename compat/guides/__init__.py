"""The guides in docs/guides, followed as a reader would follow them."""
