"""How the launcher gives up."""


class Failure(Exception):
    """Its text goes to standard error, and the status is 1."""
