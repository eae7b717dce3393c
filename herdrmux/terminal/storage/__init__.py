"""How a screen's rows, their styles and its history are kept."""
