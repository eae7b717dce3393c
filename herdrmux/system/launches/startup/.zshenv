# Found through ZDOTDIR. zsh goes on to the user's start-up files, then runs one command.
_herdrmux_first=$HERDRMUX_FIRST_COMMAND
if [[ -n $HERDRMUX_REPLACED ]]; then ZDOTDIR=$HERDRMUX_REPLACED; else unset ZDOTDIR; fi
unset HERDRMUX_FIRST_COMMAND HERDRMUX_STARTUP_FILES HERDRMUX_REPLACED

[[ -r ${ZDOTDIR:-$HOME}/.zshenv ]] && source "${ZDOTDIR:-$HOME}/.zshenv"

# Some themes keep the shell's own input and output away from the terminal until the first prompt.
_herdrmux_run_first() {
    precmd_functions=(${precmd_functions:#_herdrmux_run_first})
    eval "unset _herdrmux_first; $_herdrmux_first"' <>$TTY >&0 2>&0'
}
precmd_functions+=(_herdrmux_run_first)
