"""The parser's view of the server."""

from dataclasses import dataclass

from herdrmux.language.arguments import Signatures
from herdrmux.model.variables.context import FormatContext
from herdrmux.system.paths import home_of


@dataclass(frozen=True)
class ServerParseContext:
    signatures: Signatures
    formats: FormatContext
    assigns: bool = True

    def alias(self, name: str) -> str | None:
        aliases = self.formats.world.server_options.items("command-alias")
        return next(
            (text[len(name) + 1 :] for text in aliases if text.startswith(f"{name}=")), None
        )

    def variable(self, name: str) -> str | None:
        return self.formats.world.environment.value(name)

    def assign(self, name: str, value: str, hidden: bool) -> None:
        if self.assigns:
            self.formats.world.environment.set(name, value, hidden)

    def home(self, user: str) -> str | None:
        return home_of(user)

    def expand(self, template: str) -> str:
        return self.formats.expand_argument(template)
