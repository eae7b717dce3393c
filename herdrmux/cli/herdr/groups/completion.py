"""`completion`: scripts for shells. Each asks this program for the words."""

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Argument, Count, Group, Subcommand, Value

_SCRIPTS = {
    # bash breaks words at colons, which ids have.
    "bash": """\
_NAME() {
  local line=${COMP_LINE:0:COMP_POINT} words
  read -ra words <<< "$line"
  [[ $line == *' ' ]] && words+=('')
  local head=${words[${#words[@]}-1]} IFS=$'\\n'
  head=${head%"${head##*:}"}
  COMPREPLY=($(NAME completion words -- "${words[@]:1}" 2>/dev/null))
  COMPREPLY=("${COMPREPLY[@]#"$head"}")
}
complete -o default -F _NAME NAME""",
    "zsh": """\
_NAME() {
  local -a found
  found=(${(f)"$(NAME completion words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
compdef _NAME NAME""",
    "fish": """\
function __NAME_words
  set -l last (commandline -ct)
  NAME completion words -- (commandline -opc)[2..] "$last" 2>/dev/null
end
complete -c NAME -f -a '(__NAME_words)'""",
}


def _script(shell: str) -> Subcommand:
    def show(call: VerbCall) -> None:
        print(
            _SCRIPTS[shell].replace(
                "NAME", "herdr" if call.invocation.name == "herdr" else "herdrmux"
            )
        )

    return Subcommand(shell, f"Print the script for {shell} to source", show)


def _words(call: VerbCall) -> None:
    from herdrmux.cli.herdr.completing import completions

    for word in completions(call.invocation.executable, call.values.get("words", [])):
        print(word)


_LINE = Argument("words", Value("WORD"), "the line so far, without its program", Count.AFTER_DASHES)

GROUP = Group(
    "Complete commands in bash, zsh or fish",
    [
        *map(_script, _SCRIPTS),
        Subcommand("words", "List what the last word may become", _words, [_LINE]),
    ],
    is_local=True,
)
