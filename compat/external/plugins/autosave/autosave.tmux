#!/bin/sh
# Calls as tmux-continuum does: its timer is a job in status-right that prints nothing.
age=$(($(date +%s) - $(tmux display-message -p -F '#{start_time}')))
[ "$age" -lt 600 ] && tmux set-option -gq @autosave-fresh yes
timer='#(tmux set-option -gaq @autosave-ticks .)'
old=$(tmux show-option -gqv status-right)
case $old in *"$timer"*) ;; *) tmux set-option -gq status-right "$timer$old" ;; esac
