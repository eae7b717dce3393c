# GNU screen's keys. A screen window is a window here, and a region is a pane.
extends: tmux
prefix: C-a
tables:
  prefix:
    C-a: {run: last-window, note: Go to the window shown before}
    a: {run: send-prefix, note: Type the prefix into this pane}
    c: &create {run: new-window, note: Create a window}
    C-c: *create
    'n': &next {run: next-window, note: Go to the next window}
    C-n: *next
    Space: *next
    C-Space: *next
    p: &previous {run: previous-window, note: Go to the previous window}
    C-p: *previous
    C-h: *previous
    BSpace: *previous
    '"': {run: choose-tree -Zw, note: Pick a window}
    '''':
      run: 'command-prompt -T window-target -p "Switch to window:" { select-window -t ":%%" }'
      note: Go to a window by name or number
    A:
      run: 'command-prompt -I "#W" -p "Set window title to:" { rename-window -- "%%%" }'
      note: Rename the window
    'N': {run: 'display-message "This is window #I (#W)."', note: Show the window's number}
    w: &windows
      run: 'display-message "#{W:#I#F #W  }"'
      note: List the windows
    C-w: *windows
    k: &kill
      run: 'confirm-before -p "Really kill this window? (y/n)" kill-window'
      note: Kill the window
    K: *kill
    C-k: *kill
    '\':
      run: 'confirm-before -p "Really quit and kill all your windows? (y/n)" kill-session'
      note: Kill the session

    S: {run: split-window -v, note: Split into top and bottom}
    '|': {run: split-window -h, note: Split into left and right}
    Tab: {run: 'select-pane -t :.+', note: Go to the next pane}
    BTab: {run: 'select-pane -t :.-', note: Go to the previous pane}
    # Closing a region ends no program in screen, so these two end none either.
    X: {run: break-pane -d, note: Move this pane out to a window of its own}
    Q: {run: resize-pane -Z, note: 'Show only this pane, or all again'}
    F: {run: resize-window -A ; set-option -wu window-size, note: Fit the window to the terminal}

    Escape: &copy {run: copy-mode, note: 'Scroll, search and copy'}
    '[': *copy
    ']': &paste {run: paste-buffer -p, note: Paste}
    C-]: *paste
    C: {run: send-keys -R, note: Clear the screen}
    Z: {run: send-keys -R, note: Reset the terminal}
    l: &redraw {run: refresh-client, note: Redraw}
    C-l: *redraw
    M:
      run: 'set-option -w monitor-activity ; display-message "Activity is #{?monitor-activity,,not }monitored."'
      note: Watch the window for activity, or stop
    _:
      run: 'set-option -wF monitor-silence "#{?monitor-silence,0,30}" ; display-message "Silence is #{?monitor-silence,,not }monitored."'
      note: Watch the window for 30 seconds of silence, or stop
    i: {run: display-message, note: Show information about the window}
    t: &time {run: 'display-message "%H:%M:%S %b %d #H"', note: Show the time}
    C-t: *time
    m: &messages {run: show-messages, note: Show past messages}
    Enter: *messages
    v: {run: 'display-message "#{version}"', note: Show the version}
    '*': {run: choose-client -Z, note: List the attached terminals}

    d: &detach {run: detach-client, note: Detach}
    C-d: *detach
    D: {run: switch-client -T screen-detach, note: 'Then D: detach and log out'}
    x: &lock {run: lock-client, note: Lock this terminal}
    C-x: *lock
    z: &suspend {run: suspend-client, note: Suspend}
    C-z: *suspend
    C-b: {unbind: true}
  screen-detach:
    D: detach-client -P
