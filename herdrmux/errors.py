"""The one kind of failure that is the user's to read, not a fault of ours."""


class UserError(Exception):
    """Its text is shown as it is, on one line, with a non-zero status."""
