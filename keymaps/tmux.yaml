# tmux 3.6a's default key bindings, and ours: prefix B, G and g. The format is in docs/keys.md.
tables:
  prefix:
    Space:
      run: next-layout
      note: Select next layout
    '!':
      run: break-pane
      note: Break pane to a new window
    '"':
      run: split-window
      note: Split window vertically
    '#':
      run: list-buffers
      note: List all paste buffers
    '$':
      run: 'command-prompt -I "#S" { rename-session "%%" }'
      note: Rename current session
    '%':
      run: split-window -h
      note: Split window horizontally
    '&':
      run: 'confirm-before -p "kill-window #W? (y/n)" kill-window'
      note: Kill current window
    '''':
      run: 'command-prompt -T window-target -p index { select-window -t ":%%" }'
      note: Prompt for window index to select
    '(':
      run: switch-client -p
      note: Switch to previous client
    ')':
      run: switch-client -n
      note: Switch to next client
    ',':
      run: 'command-prompt -I "#W" { rename-window "%%" }'
      note: Rename current window
    '-':
      run: delete-buffer
      note: Delete the most recent paste buffer
    '.':
      run: 'command-prompt -T target { move-window -t "%%" }'
      note: Move the current window
    '/':
      run: 'command-prompt -k -p key { list-keys -1N "%%" }'
      note: Describe key binding
    '0':
      run: 'select-window -t :=0'
      note: Select window 0
    '1':
      run: 'select-window -t :=1'
      note: Select window 1
    '2':
      run: 'select-window -t :=2'
      note: Select window 2
    '3':
      run: 'select-window -t :=3'
      note: Select window 3
    '4':
      run: 'select-window -t :=4'
      note: Select window 4
    '5':
      run: 'select-window -t :=5'
      note: Select window 5
    '6':
      run: 'select-window -t :=6'
      note: Select window 6
    '7':
      run: 'select-window -t :=7'
      note: Select window 7
    '8':
      run: 'select-window -t :=8'
      note: Select window 8
    '9':
      run: 'select-window -t :=9'
      note: Select window 9
    ':':
      run: command-prompt
      note: Prompt for a command
    ';':
      run: last-pane
      note: Move to the previously active pane
    '<':
      run: 'display-menu -T "#[align=centre]#{window_index}:#{window_name}" -x W -y W "#{?#{>:#{session_windows},1},,-}Swap Left" l { swap-window -t :-1 } "#{?#{>:#{session_windows},1},,-}Swap Right" r { swap-window -t :+1 } "#{?pane_marked_set,,-}Swap Marked" s { swap-window } '''' Kill X { kill-window } Respawn R { respawn-window -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } Rename n { command-prompt -F -I "#W" { rename-window -t "#{window_id}" "%%" } } '''' "New After" w { new-window -a } "New At End" W { new-window }'
      note: Display window menu
    '=':
      run: choose-buffer -Z
      note: Choose a paste buffer from a list
    '>':
      run: 'display-menu -T "#[align=centre]#{pane_index} (#{pane_id})" -x P -y P "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Top,}" < { send-keys -X history-top } "#{?#{m/r:(copy|view)-mode,#{pane_mode}},Go To Bottom,}" > { send-keys -X history-bottom } '''' "#{?mouse_word,Search For #[underscore]#{=/9/...:mouse_word},}" C-r { if-shell -F "#{?#{m/r:(copy|view)-mode,#{pane_mode}},0,1}" "copy-mode -t=" ; send-keys -X -t = search-backward -- "#{q:mouse_word}" } "#{?mouse_word,Type #[underscore]#{=/9/...:mouse_word},}" C-y { copy-mode -q ; send-keys -l "#{q:mouse_word}" } "#{?mouse_word,Copy #[underscore]#{=/9/...:mouse_word},}" c { copy-mode -q ; set-buffer "#{q:mouse_word}" } "#{?mouse_line,Copy Line,}" l { copy-mode -q ; set-buffer "#{q:mouse_line}" } '''' "#{?mouse_hyperlink,Type #[underscore]#{=/9/...:mouse_hyperlink},}" C-h { copy-mode -q ; send-keys -l "#{q:mouse_hyperlink}" } "#{?mouse_hyperlink,Copy #[underscore]#{=/9/...:mouse_hyperlink},}" h { copy-mode -q ; set-buffer "#{q:mouse_hyperlink}" } '''' "Horizontal Split" h { split-window -h } "Vertical Split" v { split-window -v } '''' "#{?#{>:#{window_panes},1},,-}Swap Up" u { swap-pane -U } "#{?#{>:#{window_panes},1},,-}Swap Down" d { swap-pane -D } "#{?pane_marked_set,,-}Swap Marked" s { swap-pane } '''' Kill X { kill-pane } Respawn R { respawn-pane -k } "#{?pane_marked,Unmark,Mark}" m { select-pane -m } "#{?#{>:#{window_panes},1},,-}#{?window_zoomed_flag,Unzoom,Zoom}" z { resize-pane -Z }'
      note: Display pane menu
    '?':
      run: list-keys -N
      note: List key bindings
    B:
      run: agent-sidebar
      note: Show or hide the agent sidebar
    C:
      run: customize-mode -Z
      note: Customize options
    D:
      run: choose-client -Z
      note: Choose and detach a client from a list
    E:
      run: select-layout -E
      note: Spread panes out evenly
    G:
      run: agent-inbox
      note: Open the agent inbox
    L:
      run: switch-client -l
      note: Switch to the last client
    M:
      run: select-pane -M
      note: Clear the marked pane
    '[':
      run: copy-mode
      note: Enter copy mode
    ']':
      run: paste-buffer -p
      note: Paste the most recent paste buffer
    c:
      run: new-window
      note: Create a new window
    d:
      run: detach-client
      note: Detach the current client
    f:
      run: 'command-prompt { find-window -Z "%%" }'
      note: Search for a pane
    g:
      run: next-agent
      note: Go to the agent that has waited longest
    i:
      run: display-message
      note: Display window information
    l:
      run: last-window
      note: Select the previously current window
    m:
      run: select-pane -m
      note: Toggle the marked pane
    'n':
      run: next-window
      note: Select the next window
    o:
      run: 'select-pane -t :.+'
      note: Select the next pane
    p:
      run: previous-window
      note: Select the previous window
    q:
      run: display-panes
      note: Display pane numbers
    r:
      run: refresh-client
      note: Redraw the current client
    s:
      run: choose-tree -Zs
      note: Choose a session from a list
    t:
      run: clock-mode
      note: Show a clock
    w:
      run: choose-tree -Zw
      note: Choose a window from a list
    x:
      run: 'confirm-before -p "kill-pane #P? (y/n)" kill-pane'
      note: Kill the active pane
    z:
      run: resize-pane -Z
      note: Zoom the active pane
    '{':
      run: swap-pane -U
      note: Swap the active pane with the pane above
    '}':
      run: swap-pane -D
      note: Swap the active pane with the pane below
    '~':
      run: show-messages
      note: Show messages
    DC:
      run: refresh-client -c
      note: Reset so the visible part of the window follows the cursor
      repeat: true
    PPage:
      run: copy-mode -u
      note: Enter copy mode and scroll up
    Up:
      run: select-pane -U
      note: Select the pane above the active pane
      repeat: true
    Down:
      run: select-pane -D
      note: Select the pane below the active pane
      repeat: true
    Left:
      run: select-pane -L
      note: Select the pane to the left of the active pane
      repeat: true
    Right:
      run: select-pane -R
      note: Select the pane to the right of the active pane
      repeat: true
    M-1:
      run: select-layout even-horizontal
      note: Set the even-horizontal layout
    M-2:
      run: select-layout even-vertical
      note: Set the even-vertical layout
    M-3:
      run: select-layout main-horizontal
      note: Set the main-horizontal layout
    M-4:
      run: select-layout main-vertical
      note: Set the main-vertical layout
    M-5:
      run: select-layout tiled
      note: Select the tiled layout
    M-6:
      run: select-layout main-horizontal-mirrored
      note: Set the main-horizontal-mirrored layout
    M-7:
      run: select-layout main-vertical-mirrored
      note: Set the main-vertical-mirrored layout
    M-n:
      run: next-window -a
      note: Select the next window with an alert
    M-o:
      run: rotate-window -D
      note: Rotate through the panes in reverse
    M-p:
      run: previous-window -a
      note: Select the previous window with an alert
    M-Up:
      run: resize-pane -U 5
      note: Resize the pane up by 5
      repeat: true
    M-Down:
      run: resize-pane -D 5
      note: Resize the pane down by 5
      repeat: true
    M-Left:
      run: resize-pane -L 5
      note: Resize the pane left by 5
      repeat: true
    M-Right:
      run: resize-pane -R 5
      note: Resize the pane right by 5
      repeat: true
    C-b:
      run: send-prefix
      note: Send the prefix key
    C-o:
      run: rotate-window
      note: Rotate through the panes
    C-z:
      run: suspend-client
      note: Suspend the current client
    C-Up:
      run: resize-pane -U
      note: Resize the pane up
      repeat: true
    C-Down:
      run: resize-pane -D
      note: Resize the pane down
      repeat: true
    C-Left:
      run: resize-pane -L
      note: Resize the pane left
      repeat: true
    C-Right:
      run: resize-pane -R
      note: Resize the pane right
      repeat: true
    S-Up:
      run: refresh-client -U 10
      note: Move the visible part of the window up
      repeat: true
    S-Down:
      run: refresh-client -D 10
      note: Move the visible part of the window down
      repeat: true
    S-Left:
      run: refresh-client -L 10
      note: Move the visible part of the window left
      repeat: true
    S-Right:
      run: refresh-client -R 10
      note: Move the visible part of the window right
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
