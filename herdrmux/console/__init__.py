"""Reading the user's terminal and painting it, for whichever process holds it."""
