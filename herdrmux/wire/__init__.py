"""The framing of the protocols: bytes in, messages out. No I/O."""
