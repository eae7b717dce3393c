"""Descriptors, processes, threads and repeated work, as the event loop sees them."""
