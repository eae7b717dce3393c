"""The one service that types at agents. service.py is its interface."""
