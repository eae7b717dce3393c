"""A resume command that a program prints (OSC 7577), signed with its pane's secret token."""

import binascii
import hmac
import re
from base64 import b64decode
from hashlib import sha256
from typing import NamedTuple

from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.reports import check_resume_argv
from herdrmux.errors import CodedError

TOKEN_VARIABLE = "OSC7577_TOKEN"
MAX_LENGTH = 2048
# A recording of the pane holds well-signed sequences too, and may be printed in it later.
FRESH_SECONDS = 60

_SIGNED = re.compile(r"(pid=[0-9]{1,10}:time=([0-9]{1,16}):(.*)):mac=([0-9a-f]{64})")


class Announcement(NamedTuple):
    time: float
    argv: Words  # none, to take an earlier one back


def read_announcement(text: str, token: str, now: float) -> Announcement | None:
    """None unless a program with the token has just made it, and its command is acceptable."""
    signed = _SIGNED.fullmatch(text) if token and len(text) <= MAX_LENGTH else None
    if signed is None or not text.isascii():
        return None
    body, stamp, rest, mac = signed.groups()
    time = int(stamp) / (1000 if len(stamp) > 11 else 1)
    is_genuine = hmac.compare_digest(mac, sha256(f"{body}:{token}".encode()).hexdigest())
    if not is_genuine or abs(now - time) > FRESH_SECONDS:
        return None
    fields = dict(field.partition("=")[::2] for field in rest.split(":"))
    if fields.get("clear") == "1":
        return Announcement(time, ())
    try:
        argv = tuple(b64decode(word).decode() for word in fields.get("argv", "").split(","))
        check_resume_argv(argv)
    except (binascii.Error, UnicodeDecodeError, CodedError):
        return None
    return Announcement(time, argv)
