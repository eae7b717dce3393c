"""A failure that a client can branch on."""

from herdrmux.errors import UserError


class ApiError(UserError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


def not_found(what: str, name: str | None, code: str = "") -> ApiError:
    message = f"there is no {what}" if name is None else f"{what} {name[:200]} not found"
    return ApiError(code or f"{what}_not_found", message)
