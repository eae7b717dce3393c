#!/bin/sh
# Calls as the catppuccin theme does: nearly all of it is config language.
tmux set -ogq @palette_number_side left
tmux source "$(dirname "$0")/palette.conf"
