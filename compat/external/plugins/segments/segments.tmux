#!/bin/sh
# Calls as the dracula theme does: it appends one job a segment to status-right.
segments=$(tmux show-option -gqv @segments)
tmux set-option -g status-right-length 100
tmux set-option -g status-right ""
for segment in ${segments:-cpu}; do
    tmux set-option -ga status-right "#[fg=#202030,bg=#90e0f0] #(echo $segment-\$(tmux show -gv base-index))"
done
