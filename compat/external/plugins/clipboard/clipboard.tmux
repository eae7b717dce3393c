#!/bin/sh
# Calls as tmux-yank does: it picks bindings by the digits of the version.
[ "$(tmux -V | cut -d ' ' -f 2 | tr -dc 0-9)" -ge 24 ] || exit
for table in copy-mode copy-mode-vi; do
    for key in y MouseDragEnd1Pane; do
        tmux bind-key -T $table $key send-keys -X copy-pipe-and-cancel 'cat > ~/clipboard'
    done
done
