"""How the launcher gives up."""


class Failure(Exception):
    """Its text goes to standard error."""

    def __init__(self, text: str, status: int = 1) -> None:
        super().__init__(text)
        self.status = status
