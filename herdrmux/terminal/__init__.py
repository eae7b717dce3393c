"""The terminal emulator and the key and mouse codecs. No I/O."""
