# Grok Build. Checked against 1.0.41.
#
# A dialog has a ┃ edge and takes the place of the framed input box. Its first option, which Enter
# would choose, approves everything from then on. Escape neither closes it nor interrupts a turn.
# Its logo is drawn in braille, and its title and progress rest while background tasks run.
id: grok
version: "2026.12.29"
aliases: [grok-build]

resume:
  conversation: [grok, --resume, "{id}"]
  latest: [grok, --continue]
  keep_switches: [--always-approve, --minimal, --fullscreen, --no-alt-screen]
  keep_options: [-m, --model, --agent, --permission-mode, --reasoning-effort, --sandbox]
answer:
  question: ['before_last(^\s*┃)', 'after_last(^(?!\s*┃))', unframed]
  choose: ["{n}"]
  deny: [C-c]
  interrupt: [C-c]
  field: '\(●\) ❯'
prompt:
  region: ['before_last(^\s*╰)', 'after_last(^\s*╭)', unframed]
  marker: '\s*❯( |$)'
  suggests: true
  quit: /exit
hook:
  folder: [$GROK_HOME, ~/.grok]
  settings: hooks/herdrmux.json
  events: [{event: SessionStart}]
  id: ["{$GROK_SESSION_ID}", "{session_id}", "{sessionId}"]

rules:
  - id: question
    state: blocked
    priority: 101
    visible_blocker: true
    region: &foot 'after_last(^\s*╰)'
    line_regex: ['^\s*┃\s+z \([○●•]\) ']
    answer:
      deny: [X]

  - id: choices
    state: blocked
    priority: 100
    visible_blocker: true
    region: *foot
    line_regex: ['^\s*┃\s+[0-9a-z] \([○●•]\) ']

  - id: dialog-footer
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(1)
    regex: ['(?i)^\s*1/[0-9]:select|shift\+x:dismiss']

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
      - regex: ['(?i)(esc|ctrl\+c):cancel.*\n\z']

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

  - id: input-box
    state: idle
    priority: 50
    region: 'from_last(^\s*╭)'
    line_regex: ['^\s*│ ❯']

  - id: any-other-title
    state: working
    priority: 10
    region: osc_title
    regex: ['\S']
