# tmux 3.6a's default key bindings, and ours: prefix B, G and g.
# The format is in docs/reference/keys.md.
tables:
  prefix:
    Space:
      run: next-layout
      note: Try the next preset layout
    '!':
      run: break-pane
      note: Give this pane a window of its own
    '"':
      run: split-window
      note: Open a pane below
    '#':
      run: list-buffers
      note: Show what has been copied
    '$':
      run: 'command-prompt -I "#S" { rename-session "%%" }'
      note: Give this session another name
    '%':
      run: split-window -h
      note: Open a pane to the right
    '&':
      run: 'confirm-before -p "kill-window #W? (y/n)" kill-window'
      note: Close this window, after asking
    '''':
      run: 'command-prompt -T window-target -p index { select-window -t ":%%" }'
      note: Go to a window by typing its number
    '(':
      run: switch-client -p
      note: Go to the session before this one
    ')':
      run: switch-client -n
      note: Go to the session after this one
    ',':
      run: 'command-prompt -I "#W" { rename-window "%%" }'
      note: Give this window another name
    '-':
      run: delete-buffer
      note: Discard the newest copied text
    '.':
      run: 'command-prompt -T target { move-window -t "%%" }'
      note: Give this window another number
    '/':
      run: 'command-prompt -k -p key { list-keys -1N "%%" }'
      note: Ask what a key does
    '0':
      run: 'select-window -t :=0'
      note: Go to window 0
    '1':
      run: 'select-window -t :=1'
      note: Go to window 1
    '2':
      run: 'select-window -t :=2'
      note: Go to window 2
    '3':
      run: 'select-window -t :=3'
      note: Go to window 3
    '4':
      run: 'select-window -t :=4'
      note: Go to window 4
    '5':
      run: 'select-window -t :=5'
      note: Go to window 5
    '6':
      run: 'select-window -t :=6'
      note: Go to window 6
    '7':
      run: 'select-window -t :=7'
      note: Go to window 7
    '8':
      run: 'select-window -t :=8'
      note: Go to window 8
    '9':
      run: 'select-window -t :=9'
      note: Go to window 9
    ':':
      run: command-prompt
      note: Type a command
    ';':
      run: last-pane
      note: Go back to the pane used before
    '<':
      run: 'display-menu -T "#[align=centre]#{window_index}:#{window_name}" -x W -y W "#{?#{>:#{session_windows},1},,-}Swap Left" l { swap-window -t :-1 } "#{?#{>:#{session_windows},1},,-}Swap Right" r { swap-window -t :+1 } "#{?pane_marked_set,,-}Swap Marked" s { swap-window } '''' Kill X { kill-window } Respawn R { respawn-window -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } Rename n { command-prompt -F -I "#W" { rename-window -t "#{window_id}" "%%" } } '''' "New After" w { new-window -a } "New At End" W { new-window }'
      note: Open this window's menu
    '=':
      run: choose-buffer -Z
      note: Pick copied text to paste
    '>':
      run: 'display-menu -T "#[align=centre]#{pane_index} (#{pane_id})" -x P -y P "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Top,}" < { send-keys -X history-top } "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Bottom,}" > { send-keys -X history-bottom } '''' "#{?mouse_word,Search For #[underscore]#{=/9/...:mouse_word},}" C-r { if-shell -F "#{?#{m/r:(copy|view)-mode,#{pane_mode}},0,1}" "copy-mode -t=" ; send-keys -X -t = search-backward -- "#{q:mouse_word}" } "#{?mouse_word,Type #[underscore]#{=/9/...:mouse_word},}" C-y { copy-mode -q ; send-keys -l "#{q:mouse_word}" } "#{?mouse_word,Copy #[underscore]#{=/9/...:mouse_word},}" c { copy-mode -q ; set-buffer "#{q:mouse_word}" } "#{?mouse_line,Copy Line,}" l { copy-mode -q ; set-buffer "#{q:mouse_line}" } '''' "#{?mouse_hyperlink,Type #[underscore]#{=/9/...:mouse_hyperlink},}" C-h { copy-mode -q ; send-keys -l "#{q:mouse_hyperlink}" } "#{?mouse_hyperlink,Copy #[underscore]#{=/9/...:mouse_hyperlink},}" h { copy-mode -q ; set-buffer "#{q:mouse_hyperlink}" } '''' "Horizontal Split" h { split-window -h } "Vertical Split" v { split-window -v } '''' "#{?#{>:#{window_panes},1},,-}Swap Up" u { swap-pane -U } "#{?#{>:#{window_panes},1},,-}Swap Down" d { swap-pane -D } "#{?pane_marked_set,,-}Swap Marked" s { swap-pane } '''' Kill X { kill-pane } Respawn R { respawn-pane -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } "#{?#{>:#{window_panes},1},,-}#{?window_zoomed_flag,Unzoom,Zoom}" z { resize-pane -Z }'
      note: Open this pane's menu
    '?':
      run: list-keys -N
      note: Show what each key does
    B:
      run: agent-sidebar
      note: Show or hide the agent sidebar
    C:
      run: customize-mode -Z
      note: Browse and change options and keys
    D:
      run: choose-client -Z
      note: Pick a terminal to detach
    E:
      run: select-layout -E
      note: Make neighbouring panes the same size
    G:
      run: agent-inbox
      note: Open the agent inbox
    L:
      run: switch-client -l
      note: Go back to the session used before
    M:
      run: select-pane -M
      note: Remove the mark from its pane
    '[':
      run: copy-mode
      note: Scroll, search and copy
    ']':
      run: paste-buffer -p
      note: Paste the newest copied text
    c:
      run: new-window
      note: Open a window
    d:
      run: detach-client
      note: Leave, and keep everything running
    f:
      run: 'command-prompt { find-window -Z "%%" }'
      note: Find a pane by its text or name
    g:
      run: next-agent
      note: Go to the agent that has waited longest
    i:
      run: display-message
      note: Say which session, window and pane this is
    l:
      run: last-window
      note: Go back to the window used before
    m:
      run: select-pane -m
      note: Mark this pane, or unmark it
    'n':
      run: next-window
      note: Go to the window after this one
    o:
      run: 'select-pane -t :.+'
      note: Go to the pane after this one
    p:
      run: previous-window
      note: Go to the window before this one
    q:
      run: display-panes
      note: Number the panes, to pick one
    r:
      run: refresh-client
      note: Paint the screen afresh
    s:
      run: choose-tree -Zs
      note: Pick a session
    t:
      run: clock-mode
      note: Turn this pane into a clock
    w:
      run: choose-tree -Zw
      note: Pick a window
    x:
      run: 'confirm-before -p "kill-pane #P? (y/n)" kill-pane'
      note: Close this pane, after asking
    z:
      run: resize-pane -Z
      note: Fill the window with this pane, or undo that
    '{':
      run: swap-pane -U
      note: Trade places with the pane before this one
    '}':
      run: swap-pane -D
      note: Trade places with the pane after this one
    '~':
      run: show-messages
      note: Read the log of messages
    DC:
      run: refresh-client -c
      note: Stop panning, and keep the cursor in view
      repeat: true
    PPage:
      run: copy-mode -u
      note: Scroll back a page
    Up:
      run: select-pane -U
      note: Go to the pane above
      repeat: true
    Down:
      run: select-pane -D
      note: Go to the pane below
      repeat: true
    Left:
      run: select-pane -L
      note: Go to the pane on the left
      repeat: true
    Right:
      run: select-pane -R
      note: Go to the pane on the right
      repeat: true
    M-1:
      run: select-layout even-horizontal
      note: Lay the panes out as equal columns
    M-2:
      run: select-layout even-vertical
      note: Lay the panes out as equal rows
    M-3:
      run: select-layout main-horizontal
      note: Put one large pane above the others
    M-4:
      run: select-layout main-vertical
      note: Put one large pane left of the others
    M-5:
      run: select-layout tiled
      note: Lay the panes out as a grid
    M-6:
      run: select-layout main-horizontal-mirrored
      note: Put one large pane below the others
    M-7:
      run: select-layout main-vertical-mirrored
      note: Put one large pane right of the others
    M-n:
      run: next-window -a
      note: Go forward to a window that has an alert
    M-o:
      run: rotate-window -D
      note: Shift every pane one place on
    M-p:
      run: previous-window -a
      note: Go backward to a window that has an alert
    M-Up:
      run: resize-pane -U 5
      note: Push this pane's border five cells up
      repeat: true
    M-Down:
      run: resize-pane -D 5
      note: Push this pane's border five cells down
      repeat: true
    M-Left:
      run: resize-pane -L 5
      note: Push this pane's border five cells left
      repeat: true
    M-Right:
      run: resize-pane -R 5
      note: Push this pane's border five cells right
      repeat: true
    C-b:
      run: send-prefix
      note: Type the prefix into this pane
    C-o:
      run: rotate-window
      note: Shift every pane one place back
    C-z:
      run: suspend-client
      note: Return to the shell until fg
    C-Up:
      run: resize-pane -U
      note: Push this pane's border one cell up
      repeat: true
    C-Down:
      run: resize-pane -D
      note: Push this pane's border one cell down
      repeat: true
    C-Left:
      run: resize-pane -L
      note: Push this pane's border one cell left
      repeat: true
    C-Right:
      run: resize-pane -R
      note: Push this pane's border one cell right
      repeat: true
    S-Up:
      run: refresh-client -U 10
      note: Pan up in a window larger than the terminal
      repeat: true
    S-Down:
      run: refresh-client -D 10
      note: Pan down in a window larger than the terminal
      repeat: true
    S-Left:
      run: refresh-client -L 10
      note: Pan left in a window larger than the terminal
      repeat: true
    S-Right:
      run: refresh-client -R 10
      note: Pan right in a window larger than the terminal
      repeat: true
  root:
    MouseDown1Pane: 'select-pane -t = ; send-keys -M'
    MouseDown1Status: switch-client -t =
    MouseDown1ScrollbarUp: copy-mode -u
    MouseDown1ScrollbarDown: copy-mode -d
    MouseDown2Pane: 'select-pane -t = ; if-shell -F "#{||:#{pane_in_mode},#{mouse_any_flag}}" { send-keys -M } { paste-buffer -p }'
    MouseDown3Pane: 'if-shell -F -t = "#{||:#{mouse_any_flag},#{&&:#{pane_in_mode},#{?#{m/r:(copy|view)-mode,#{pane_mode}},0,1}}}" { select-pane -t = ; send-keys -M } { display-menu -T "#[align=centre]#{pane_index} (#{pane_id})" -t = -x M -y M "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Top,}" < { send-keys -X history-top } "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Bottom,}" > { send-keys -X history-bottom } '''' "#{?mouse_word,Search For #[underscore]#{=/9/...:mouse_word},}" C-r { if-shell -F "#{?#{m/r:(copy|view)-mode,#{pane_mode}},0,1}" "copy-mode -t=" ; send-keys -X -t = search-backward -- "#{q:mouse_word}" } "#{?mouse_word,Type #[underscore]#{=/9/...:mouse_word},}" C-y { copy-mode -q ; send-keys -l "#{q:mouse_word}" } "#{?mouse_word,Copy #[underscore]#{=/9/...:mouse_word},}" c { copy-mode -q ; set-buffer "#{q:mouse_word}" } "#{?mouse_line,Copy Line,}" l { copy-mode -q ; set-buffer "#{q:mouse_line}" } '''' "#{?mouse_hyperlink,Type #[underscore]#{=/9/...:mouse_hyperlink},}" C-h { copy-mode -q ; send-keys -l "#{q:mouse_hyperlink}" } "#{?mouse_hyperlink,Copy #[underscore]#{=/9/...:mouse_hyperlink},}" h { copy-mode -q ; set-buffer "#{q:mouse_hyperlink}" } '''' "Horizontal Split" h { split-window -h } "Vertical Split" v { split-window -v } '''' "#{?#{>:#{window_panes},1},,-}Swap Up" u { swap-pane -U } "#{?#{>:#{window_panes},1},,-}Swap Down" d { swap-pane -D } "#{?pane_marked_set,,-}Swap Marked" s { swap-pane } '''' Kill X { kill-pane } Respawn R { respawn-pane -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } "#{?#{>:#{window_panes},1},,-}#{?window_zoomed_flag,Unzoom,Zoom}" z { resize-pane -Z } }'
    MouseDown3Status: 'display-menu -T "#[align=centre]#{window_index}:#{window_name}" -t = -x W -y W "#{?#{>:#{session_windows},1},,-}Swap Left" l { swap-window -t :-1 } "#{?#{>:#{session_windows},1},,-}Swap Right" r { swap-window -t :+1 } "#{?pane_marked_set,,-}Swap Marked" s { swap-window } '''' Kill X { kill-window } Respawn R { respawn-window -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } Rename n { command-prompt -F -I "#W" { rename-window -t "#{window_id}" "%%" } } '''' "New After" w { new-window -a } "New At End" W { new-window }'
    MouseDown3StatusLeft: 'display-menu -T "#[align=centre]#{session_name}" -t = -x M -y W Next n { switch-client -n } Previous p { switch-client -p } '''' Renumber N { move-window -r } Rename n { command-prompt -I "#S" { rename-session "%%" } } '''' "New Session" s { new-session } "New Window" w { new-window }'
    MouseDrag1Pane: 'if-shell -F "#{||:#{pane_in_mode},#{mouse_any_flag}}" { send-keys -M } { copy-mode -M }'
    MouseDrag1ScrollbarSlider: copy-mode -S
    MouseDrag1Border: resize-pane -M
    WheelUpPane: 'if-shell -F "#{||:#{alternate_on},#{pane_in_mode},#{mouse_any_flag}}" { send-keys -M } { copy-mode -e }'
    WheelUpStatus: previous-window
    WheelDownStatus: next-window
    DoubleClick1Pane: 'select-pane -t = ; if-shell -F "#{||:#{pane_in_mode},#{mouse_any_flag}}" { send-keys -M } { copy-mode -H ; send-keys -X select-word ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel }'
    TripleClick1Pane: 'select-pane -t = ; if-shell -F "#{||:#{pane_in_mode},#{mouse_any_flag}}" { send-keys -M } { copy-mode -H ; send-keys -X select-line ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel }'
    M-MouseDown3Pane: 'display-menu -T "#[align=centre]#{pane_index} (#{pane_id})" -t = -x M -y M "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Top,}" < { send-keys -X history-top } "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Bottom,}" > { send-keys -X history-bottom } '''' "#{?mouse_word,Search For #[underscore]#{=/9/...:mouse_word},}" C-r { if-shell -F "#{?#{m/r:(copy|view)-mode,#{pane_mode}},0,1}" "copy-mode -t=" ; send-keys -X -t = search-backward -- "#{q:mouse_word}" } "#{?mouse_word,Type #[underscore]#{=/9/...:mouse_word},}" C-y { copy-mode -q ; send-keys -l "#{q:mouse_word}" } "#{?mouse_word,Copy #[underscore]#{=/9/...:mouse_word},}" c { copy-mode -q ; set-buffer "#{q:mouse_word}" } "#{?mouse_line,Copy Line,}" l { copy-mode -q ; set-buffer "#{q:mouse_line}" } '''' "#{?mouse_hyperlink,Type #[underscore]#{=/9/...:mouse_hyperlink},}" C-h { copy-mode -q ; send-keys -l "#{q:mouse_hyperlink}" } "#{?mouse_hyperlink,Copy #[underscore]#{=/9/...:mouse_hyperlink},}" h { copy-mode -q ; set-buffer "#{q:mouse_hyperlink}" } '''' "Horizontal Split" h { split-window -h } "Vertical Split" v { split-window -v } '''' "#{?#{>:#{window_panes},1},,-}Swap Up" u { swap-pane -U } "#{?#{>:#{window_panes},1},,-}Swap Down" d { swap-pane -D } "#{?pane_marked_set,,-}Swap Marked" s { swap-pane } '''' Kill X { kill-pane } Respawn R { respawn-pane -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } "#{?#{>:#{window_panes},1},,-}#{?window_zoomed_flag,Unzoom,Zoom}" z { resize-pane -Z }'
    M-MouseDown3Status: 'display-menu -T "#[align=centre]#{window_index}:#{window_name}" -t = -x W -y W "#{?#{>:#{session_windows},1},,-}Swap Left" l { swap-window -t :-1 } "#{?#{>:#{session_windows},1},,-}Swap Right" r { swap-window -t :+1 } "#{?pane_marked_set,,-}Swap Marked" s { swap-window } '''' Kill X { kill-window } Respawn R { respawn-window -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } Rename n { command-prompt -F -I "#W" { rename-window -t "#{window_id}" "%%" } } '''' "New After" w { new-window -a } "New At End" W { new-window }'
    M-MouseDown3StatusLeft: 'display-menu -T "#[align=centre]#{session_name}" -t = -x M -y W Next n { switch-client -n } Previous p { switch-client -p } '''' Renumber N { move-window -r } Rename n { command-prompt -I "#S" { rename-session "%%" } } '''' "New Session" s { new-session } "New Window" w { new-window }'
  copy-mode:
    Escape: send-keys -X cancel
    Space: send-keys -X page-down
    ',': send-keys -X jump-reverse
    ';': send-keys -X jump-again
    F: 'command-prompt -1 -p "(jump backward)" { send-keys -X jump-backward -- "%%" }'
    'N': send-keys -X search-reverse
    P: send-keys -X toggle-position
    R: send-keys -X rectangle-toggle
    T: 'command-prompt -1 -p "(jump to backward)" { send-keys -X jump-to-backward -- "%%" }'
    X: send-keys -X set-mark
    f: 'command-prompt -1 -p "(jump forward)" { send-keys -X jump-forward -- "%%" }'
    g: 'command-prompt -p "(goto line)" { send-keys -X goto-line -- "%%" }'
    'n': send-keys -X search-again
    q: send-keys -X cancel
    r: send-keys -X refresh-from-pane
    t: 'command-prompt -1 -p "(jump to forward)" { send-keys -X jump-to-forward -- "%%" }'
    MouseDown1Pane: select-pane
    MouseDrag1Pane: 'select-pane ; send-keys -X begin-selection'
    MouseDragEnd1Pane: send-keys -X copy-pipe-and-cancel
    WheelUpPane: 'select-pane ; send-keys -X -N 5 scroll-up'
    WheelDownPane: 'select-pane ; send-keys -X -N 5 scroll-down'
    DoubleClick1Pane: 'select-pane ; send-keys -X select-word ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel'
    TripleClick1Pane: 'select-pane ; send-keys -X select-line ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel'
    Home: send-keys -X start-of-line
    End: send-keys -X end-of-line
    NPage: send-keys -X page-down
    PPage: send-keys -X page-up
    Up: send-keys -X cursor-up
    Down: send-keys -X cursor-down
    Left: send-keys -X cursor-left
    Right: send-keys -X cursor-right
    M-1: 'command-prompt -N -I 1 -p (repeat) { send-keys -N "%%" }'
    M-2: 'command-prompt -N -I 2 -p (repeat) { send-keys -N "%%" }'
    M-3: 'command-prompt -N -I 3 -p (repeat) { send-keys -N "%%" }'
    M-4: 'command-prompt -N -I 4 -p (repeat) { send-keys -N "%%" }'
    M-5: 'command-prompt -N -I 5 -p (repeat) { send-keys -N "%%" }'
    M-6: 'command-prompt -N -I 6 -p (repeat) { send-keys -N "%%" }'
    M-7: 'command-prompt -N -I 7 -p (repeat) { send-keys -N "%%" }'
    M-8: 'command-prompt -N -I 8 -p (repeat) { send-keys -N "%%" }'
    M-9: 'command-prompt -N -I 9 -p (repeat) { send-keys -N "%%" }'
    'M-<': send-keys -X history-top
    'M->': send-keys -X history-bottom
    M-R: send-keys -X top-line
    M-b: send-keys -X previous-word
    M-f: send-keys -X next-word-end
    M-l: send-keys -X cursor-centre-horizontal
    M-m: send-keys -X back-to-indentation
    M-r: send-keys -X middle-line
    M-v: send-keys -X page-up
    M-w: send-keys -X copy-pipe-and-cancel
    M-x: send-keys -X jump-to-mark
    'M-{': send-keys -X previous-paragraph
    'M-}': send-keys -X next-paragraph
    M-Up: send-keys -X halfpage-up
    M-Down: send-keys -X halfpage-down
    C-Space: send-keys -X begin-selection
    C-a: send-keys -X start-of-line
    C-b: send-keys -X cursor-left
    C-c: send-keys -X cancel
    C-e: send-keys -X end-of-line
    C-f: send-keys -X cursor-right
    C-g: send-keys -X clear-selection
    C-k: send-keys -X copy-pipe-end-of-line-and-cancel
    C-l: send-keys -X cursor-centre-vertical
    C-n: send-keys -X cursor-down
    C-p: send-keys -X cursor-up
    C-r: 'command-prompt -i -I "#{pane_search_string}" -T search -p "(search up)" { send-keys -X search-backward-incremental -- "%%" }'
    C-s: 'command-prompt -i -I "#{pane_search_string}" -T search -p "(search down)" { send-keys -X search-forward-incremental -- "%%" }'
    C-v: send-keys -X page-down
    C-w: send-keys -X copy-pipe-and-cancel
    C-Up: send-keys -X scroll-up
    C-Down: send-keys -X scroll-down
    C-M-b: send-keys -X previous-matching-bracket
    C-M-f: send-keys -X next-matching-bracket
  copy-mode-vi:
    Enter: send-keys -X copy-pipe-and-cancel
    Escape: send-keys -X clear-selection
    Space: send-keys -X begin-selection
    '#': 'send-keys -FX search-backward -- "#{copy_cursor_word}"'
    '$': send-keys -X end-of-line
    '%': send-keys -X next-matching-bracket
    '*': 'send-keys -FX search-forward -- "#{copy_cursor_word}"'
    ',': send-keys -X jump-reverse
    '/': 'command-prompt -T search -p "(search down)" { send-keys -X search-forward -- "%%" }'
    '0': send-keys -X start-of-line
    '1': 'command-prompt -N -I 1 -p (repeat) { send-keys -N "%%" }'
    '2': 'command-prompt -N -I 2 -p (repeat) { send-keys -N "%%" }'
    '3': 'command-prompt -N -I 3 -p (repeat) { send-keys -N "%%" }'
    '4': 'command-prompt -N -I 4 -p (repeat) { send-keys -N "%%" }'
    '5': 'command-prompt -N -I 5 -p (repeat) { send-keys -N "%%" }'
    '6': 'command-prompt -N -I 6 -p (repeat) { send-keys -N "%%" }'
    '7': 'command-prompt -N -I 7 -p (repeat) { send-keys -N "%%" }'
    '8': 'command-prompt -N -I 8 -p (repeat) { send-keys -N "%%" }'
    '9': 'command-prompt -N -I 9 -p (repeat) { send-keys -N "%%" }'
    ':': 'command-prompt -p "(goto line)" { send-keys -X goto-line -- "%%" }'
    ';': send-keys -X jump-again
    '?': 'command-prompt -T search -p "(search up)" { send-keys -X search-backward -- "%%" }'
    A: send-keys -X append-selection-and-cancel
    B: send-keys -X previous-space
    D: send-keys -X copy-pipe-end-of-line-and-cancel
    E: send-keys -X next-space-end
    F: 'command-prompt -1 -p "(jump backward)" { send-keys -X jump-backward -- "%%" }'
    G: send-keys -X history-bottom
    H: send-keys -X top-line
    J: send-keys -X scroll-down
    K: send-keys -X scroll-up
    L: send-keys -X bottom-line
    M: send-keys -X middle-line
    'N': send-keys -X search-reverse
    P: send-keys -X toggle-position
    T: 'command-prompt -1 -p "(jump to backward)" { send-keys -X jump-to-backward -- "%%" }'
    V: send-keys -X select-line
    W: send-keys -X next-space
    X: send-keys -X set-mark
    '^': send-keys -X back-to-indentation
    b: send-keys -X previous-word
    e: send-keys -X next-word-end
    f: 'command-prompt -1 -p "(jump forward)" { send-keys -X jump-forward -- "%%" }'
    g: send-keys -X history-top
    h: send-keys -X cursor-left
    j: send-keys -X cursor-down
    k: send-keys -X cursor-up
    l: send-keys -X cursor-right
    'n': send-keys -X search-again
    o: send-keys -X other-end
    q: send-keys -X cancel
    r: send-keys -X refresh-from-pane
    t: 'command-prompt -1 -p "(jump to forward)" { send-keys -X jump-to-forward -- "%%" }'
    v: send-keys -X rectangle-toggle
    w: send-keys -X next-word
    z: send-keys -X scroll-middle
    '{': send-keys -X previous-paragraph
    '}': send-keys -X next-paragraph
    MouseDown1Pane: select-pane
    MouseDrag1Pane: 'select-pane ; send-keys -X begin-selection'
    MouseDragEnd1Pane: send-keys -X copy-pipe-and-cancel
    WheelUpPane: 'select-pane ; send-keys -X -N 5 scroll-up'
    WheelDownPane: 'select-pane ; send-keys -X -N 5 scroll-down'
    DoubleClick1Pane: 'select-pane ; send-keys -X select-word ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel'
    TripleClick1Pane: 'select-pane ; send-keys -X select-line ; run-shell -d 0.3 ; send-keys -X copy-pipe-and-cancel'
    BSpace: send-keys -X cursor-left
    Home: send-keys -X start-of-line
    End: send-keys -X end-of-line
    NPage: send-keys -X page-down
    PPage: send-keys -X page-up
    Up: send-keys -X cursor-up
    Down: send-keys -X cursor-down
    Left: send-keys -X cursor-left
    Right: send-keys -X cursor-right
    M-x: send-keys -X jump-to-mark
    C-b: send-keys -X page-up
    C-c: send-keys -X cancel
    C-d: send-keys -X halfpage-down
    C-e: send-keys -X scroll-down
    C-f: send-keys -X page-down
    C-h: send-keys -X cursor-left
    C-j: send-keys -X copy-pipe-and-cancel
    C-u: send-keys -X halfpage-up
    C-v: send-keys -X rectangle-toggle
    C-y: send-keys -X scroll-up
    C-Up: send-keys -X scroll-up
    C-Down: send-keys -X scroll-down
