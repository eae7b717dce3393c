"""Declaring methods, checking requests and answering them."""
