#!/bin/sh
# Calls as the catppuccin theme does: nearly all of it is config language.
tmux source "$(dirname "$0")/palette.conf"
