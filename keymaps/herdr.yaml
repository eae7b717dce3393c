# herdr's keys. A workspace is a session here, and a tab is a window.
extends: tmux
tables:
  prefix:
    v: {run: 'split-window -h -c "#{pane_current_path}"', note: Split to the right}
    '-': {run: 'split-window -v -c "#{pane_current_path}"', note: Split downwards}
    h: {run: select-pane -L, note: Go to the pane on the left}
    j: {run: select-pane -D, note: Go to the pane below}
    k: {run: select-pane -U, note: Go to the pane above}
    l: {run: select-pane -R, note: Go to the pane on the right}
    H: {run: 'swap-pane -s "{left-of}"', note: Swap with the pane on the left}
    J: {run: 'swap-pane -s "{down-of}"', note: Swap with the pane below}
    K: {run: 'swap-pane -s "{up-of}"', note: Swap with the pane above}
    L: {run: 'swap-pane -s "{right-of}"', note: Swap with the pane on the right}
    Tab: {run: 'select-pane -t :.+', note: Go to the next pane}
    BTab: {run: 'select-pane -t :.-', note: Go to the previous pane}
    P:
      run: 'command-prompt -I "#T" -p "pane name:" { select-pane -T "%%%" }'
      note: Rename the pane
    r: {run: switch-client -T resize, note: 'Resize with h, j, k, l or the arrows'}

    c: {run: 'new-window -c "#{pane_current_path}"', note: Create a tab}
    T:
      run: 'command-prompt -I "#W" -p "tab name:" { rename-window -- "%%%" }'
      note: Rename the tab
    X:
      run: 'confirm-before -p "close tab #W? (y/n)" kill-window'
      note: Close the tab

    'N': {run: 'new-session -c "#{pane_current_path}"', note: Create a workspace}
    W:
      run: 'command-prompt -I "#S" -p "workspace name:" { rename-session -- "%%%" }'
      note: Rename the workspace
    D:
      run: 'confirm-before -p "close workspace #S? (y/n)" { set-option detach-on-destroy off ; kill-session }'
      note: Close the workspace
    w: {run: choose-tree -Zs, note: Choose a workspace}
    g: {run: choose-tree -Z, note: 'Go to any workspace, tab or pane'}
    o: {run: next-agent, note: Go to the agent that has waited longest}
    b: {run: agent-sidebar, note: Show or hide the sidebar}
    s: {run: customize-mode -Z, note: Change settings}
    q: {run: detach-client, note: Detach}

  # Any other key ends the resizing.
  resize:
    h: &left resize-pane -L 5 ; switch-client -T resize
    j: &down resize-pane -D 2 ; switch-client -T resize
    k: &up resize-pane -U 2 ; switch-client -T resize
    l: &right resize-pane -R 5 ; switch-client -T resize
    Left: *left
    Down: *down
    Up: *up
    Right: *right
