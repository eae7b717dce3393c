"""The opening of an ssh connection to `herdrmux relay`.

The request is the first line of its input. The greeting is the first line of its output that holds
MARK, since a login shell may print others. docs/contributing/formats.md gives the fields of both.
"""

MARK = b"herdrmux-relay "
VERSION = 1
