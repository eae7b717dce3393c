# Factory Droid. Not checked against the real program.
id: droid
version: "2026.12.25"

resume:
  conversation: [droid, --resume, "{id}"]
hook:
  folder: [~/.factory]
  settings: settings.json
  events: [{event: SessionStart}]

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(12), unframed]
    line_regex: ['(?i)^\s*(> )?(yes, allow|no, cancel)']
    regex: ['(?i)navigate', '(?i)enter\s+to\s+select', '(?i)esc\s+to\s+cancel.*\n(.*\n){0,2}\z']

  - id: menu
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(4), unframed]
    regex: ['(?i)↑↓\s+navigate', '(?i)enter\s+select', '(?i)esc\s+cancel']

  - id: turn
    state: working
    priority: 60
    region: bottom_non_empty_lines(8)
    regex: ['(?i)esc\s+to\s+stop']
