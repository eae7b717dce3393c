"""The failures that are the user's to read, not faults of ours."""


class UserError(Exception):
    """Its text is shown as it is, on one line, with a non-zero status."""


class CodedError(UserError):
    """One that a program can branch on, by herdr's code for it where herdr has one."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message
