"""The body of a command that is declared, so that configs which name it load, but not built."""

from herdrmux.commands.call import Call
from herdrmux.errors import UserError


def unsupported(call: Call) -> None:
    """Not supported yet."""
    raise UserError(f"{call.name} is not supported yet")
