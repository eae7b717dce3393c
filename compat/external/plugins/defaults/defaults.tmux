#!/bin/sh
# Calls as tmux-sensible does: it changes only what is still at tmux's default.
[ "$(tmux show-option -gv history-limit)" = 2000 ] && tmux set-option -g history-limit 50000
[ "$(tmux show-option -sv escape-time)" = 10 ] && tmux set-option -s escape-time 0
[ "$(tmux show-option -gv status-interval)" = 15 ] && tmux set-option -g status-interval 5
prefix=$(tmux show-option -gv prefix)
keys=$(tmux list-keys)
bound() { echo "$keys" | grep -Eq "^bind-key +(-r +)?-T prefix +$1 +$2"; }
if [ "$prefix" != C-b ] && bound C-b send-prefix; then
    tmux unbind-key C-b
    bound "$prefix" || tmux bind-key "$prefix" send-prefix
fi
bound n || tmux bind-key n display-message taken
bound R || tmux bind-key R run-shell ' \
    tmux source-file ~/.tmux.conf > /dev/null; \
    tmux display-message "Loaded again"'
