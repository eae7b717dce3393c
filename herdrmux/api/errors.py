"""The API's wording for something that is not there."""

from herdrmux.errors import CodedError


def not_found(what: str, name: str | None, code: str = "") -> CodedError:
    message = f"there is no {what}" if name is None else f"{what} {name[:200]} not found"
    return CodedError(code or f"{what}_not_found", message)
