"""Loading config files, keymaps and manifests."""
