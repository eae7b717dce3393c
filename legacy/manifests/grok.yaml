# Grok Build. Not checked against the real program.
#
# Its logo is drawn in braille, and its title and progress rest while background tasks run.
id: grok
version: "2026.12.25"
aliases: [grok-build]

resume:
  conversation: [grok, --resume, "{id}"]
  keep_options: [-m, --model]
hook:
  folder: [$GROK_HOME, ~/.grok]
  settings: hooks/herdrmux.json
  events: [{event: SessionStart}]
  id: ["{$GROK_SESSION_ID}", "{session_id}", "{sessionId}"]

rules:
  - id: choices
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(16)
    line_regex: ['^\s*┃\s+[0-9a-z] \([○●•]\) ']

  - id: dialog-footer
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(3)
    any:
      - contains: [':select', 'ctrl+o:yolo', 'ctrl+c:cancel']
      - contains: ['tab:scrollback', 'shift+x:dismiss']

  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    contains: [action required]

  - id: background-tasks
    state: working
    priority: 80
    background: true
    region: top_non_empty_lines(1)
    regex: ['\s[^\w\s/]\s+[1-9][0-9]*\s+│']

  - id: progress
    state: working
    priority: 70
    region: osc_progress
    regex: ['^4;1;-1$']

  - id: turn
    state: working
    priority: 60
    region: bottom_non_empty_lines(10)
    any:
      - line_regex: ['^\s*[\x{2801}-\x{28ff}].*\[stop\]$']
      - contains: ['esc:cancel']

  - id: title-rests
    state: idle
    priority: 50
    region: osc_title
    regex: ['(?i)(^| - )grok$']

  - id: progress-rests
    state: idle
    priority: 50
    region: osc_progress
    regex: ['^4;0(;0)?$']

  - id: footer-rests
    state: idle
    priority: 50
    region: bottom_non_empty_lines(3)
    contains: ['ctrl+.:shortcuts']
    not:
      - contains: [':cancel']

  - id: any-other-title
    state: working
    priority: 10
    region: osc_title
    regex: ['\S']
