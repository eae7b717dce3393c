"""Key tables, and the keymaps that fill them."""
