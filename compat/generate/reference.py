"""Write the manual's generated parts from the product's own tables.

python -m compat.generate.reference
"""

import re
from pathlib import Path

from herdrmux import TMUX_VERSION
from herdrmux.cli.herdr.declarations import load_group
from herdrmux.cli.herdr.help import usage
from herdrmux.cli.verbs import GROUPS
from herdrmux.cli.verbs.summaries import SUMMARIES
from herdrmux.commands.running.registry import declarations
from herdrmux.model.options.kinds import Choice, Scope, Switch
from herdrmux.model.options.table import OPTIONS

ROOT = Path(__file__).parents[2]
_GENERATED = re.compile(r'(\.\\" generated: (\w+)\n).*?(\.\\" end\n)', re.DOTALL)


def roff(text):
    escaped = text.replace("\\", r"\e").replace("-", r"\-")
    return r"\&" + re.sub(r"`([^`]+)`", r"\\fB\1\\fR", escaped)


def entry(name, detail, *sentences):
    head = rf"\fB{roff(name)}\fR {roff(detail)}" if detail else rf"\fB{roff(name)}\fR"
    return f".TP\n{head}\n{roff(' '.join(filter(None, sentences)))}\n"


def declared_commands(own):
    return {name: each for name, each in declarations().items() if each.signature.own == own}


def commands(own=False):
    for name, declared in declared_commands(own).items():
        alias = declared.signature.alias and f"Alias: `{declared.signature.alias}`."
        yield entry(name, declared.signature.usage, declared.summary, alias, declared.differs)


def verbs():
    for verb in sorted(SUMMARIES):
        yield entry(verb, *SUMMARIES[verb])
        for command in load_group(verb).commands if verb in GROUPS else ():
            name = f"{verb} {command.name}".strip()
            takes = usage(verb, command).removeprefix(f"usage: {name}").strip()
            yield entry(name, takes, f"{command.summary}.", command.details)


def options():
    for scope in Scope:
        yield f".SS {scope.value.capitalize()} options\n"
        for option in OPTIONS.values():
            if option.scope is scope and not option.is_hook:
                kind = option.kind
                choices = kind.choices if isinstance(kind, Choice) else ["on", "off"]
                values = " | ".join(choices) if isinstance(kind, Choice | Switch) else ""
                short = not option.is_array and 0 < len(option.default) <= 30
                default = f"Default: `{option.default}`." if short else ""
                yield entry(option.name, values, option.doc, default, option.differs)


def hooks():
    return (entry(hook.name, "", hook.doc) for hook in OPTIONS.values() if hook.is_hook)


def man_page(old):
    parts = {"verbs": verbs, "commands": commands, "options": options, "hooks": hooks}
    parts["own_commands"] = lambda: commands(own=True)
    return _GENERATED.sub(lambda found: found[1] + "".join(parts[found[2]]()) + found[3], old)


def table(title, column, rows):
    return f"\n## {title}\n\n| {column} | Difference |\n|---|---|\n" + "".join(rows)


def declared_rows(declared):
    for name, each in sorted(declared.items()):
        if each.differs:
            yield "| `{}` | {} |\n".format(name, each.differs.replace("|", "\\|"))


def differences_page():
    others = sorted((ROOT / "compat/generate/differences").glob("*.md"))
    rows = [f"{row}\n" for path in others for row in path.read_text().splitlines() if row]
    return (
        f"# Differences from tmux {TMUX_VERSION}\n\n"
        "Anything not listed here should behave as in tmux; if it does not, that is a bug.\n"
        "`python -m compat.generate.reference` writes this page from the command and option\n"
        "tables and from `compat/generate/differences/`.\n"
        + table("Commands", "Command", declared_rows(declared_commands(own=False)))
        + table("Options", "Option", declared_rows(OPTIONS))
        + table("Everything else", "Area", rows)
        + "\n## Added commands\n\n"
        "`list-commands` leaves these out, and they cannot be abbreviated.\n\n"
        "| Command | Purpose |\n|---|---|\n"
        + "".join(f"| `{n}` | {c.summary} |\n" for n, c in declared_commands(own=True).items())
    )


def pages():
    man = ROOT / "man/herdrmux.1"
    return {man: man_page(man.read_text()), ROOT / "docs/differences.md": differences_page()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
