#!/bin/sh
# Calls as vim-tmux-navigator does: a key goes to an editor on the pane's tty, or changes pane.
editing="ps -o state= -o comm= -t '#{pane_tty}' | grep -Eq '^[^TXZ ]+ +(\\S+/)?tee\$'"
tmux bind-key -n C-h if-shell "$editing" "send-keys 'C-h'" "select-pane -L"
tmux bind-key -n C-l if-shell "$editing" "send-keys 'C-l'" "select-pane -R"
tmux bind-key -n 'C-\' if-shell "$editing" "send-keys 'C-\\'" "select-pane -l"
