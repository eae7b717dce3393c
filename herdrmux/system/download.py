"""Reading a small file from an address, within a limit of size and time.

A running server of an earlier release imports this late, by this name.
"""

import time
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from herdrmux.errors import UserError

TIMEOUT_SECONDS = 15


def _is_secure(url: str) -> bool:
    parts = urlsplit(url)
    is_loopback = parts.hostname in ("localhost", "127.0.0.1", "::1")
    return parts.scheme == "https" or (parts.scheme == "http" and is_loopback)


class _SecureRedirects(HTTPRedirectHandler):
    def redirect_request(self, req: Request, *details: Any) -> Request | None:
        # Plain http is trusted only where the user has named it.
        if not _is_secure(url := details[-1]) or (req.type, urlsplit(url).scheme) == (
            "https",
            "http",
        ):
            raise URLError(f"redirected to {url}, which is not https")
        return super().redirect_request(req, *details)


def download(url: str, most_bytes: int) -> bytes:
    data, deadline = b"", time.monotonic() + TIMEOUT_SECONDS
    try:
        if not _is_secure(url) and urlsplit(url)[:2] != ("file", ""):
            raise UserError(f"{url}: the address must start with https:// or file:///")
        with build_opener(_SecureRedirects).open(url, timeout=TIMEOUT_SECONDS) as response:
            while piece := response.read1(1 << 16):
                data += piece
                if len(data) > most_bytes:
                    raise UserError(f"{url}: larger than {most_bytes >> 10} KiB")
                if time.monotonic() > deadline:
                    raise UserError(f"{url}: timed out")
            if getattr(response, "length", 0):
                raise UserError(f"{url}: the download was cut short")
    except HTTPError as error:
        raise UserError(f"{url}: HTTP {error.code} {error.reason}") from None
    except URLError as error:
        raise UserError(
            f"{url}: {getattr(error.reason, 'strerror', None) or error.reason}"
        ) from None
    except (OSError, HTTPException, ValueError) as error:
        raise UserError(f"{url}: {error}") from None
    return data
