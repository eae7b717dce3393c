"""What may come next in a command that is being typed."""

from herdrmux.commands.registry import declarations
from herdrmux.model.variables.context import FormatContext
from herdrmux.view.overlays.completion import Candidate, Completions


def complete(context: FormatContext, prompt_type: str, line: str) -> Completions:
    found = [Candidate(name, each.summary) for name, each in declarations().items()]
    return Completions(0, [each for each in found if line and each.text.startswith(line)])
