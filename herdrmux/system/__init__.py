"""All that depends on the operating system: ptys, sockets, processes, paths."""
