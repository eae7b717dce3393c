# Devin CLI. Not checked against the real program.
id: devin
version: "2026.12.25"
aliases: [devin-cli, devin cli]

resume:
  conversation: [devin, --resume, "{id}"]
  keep_options: [--model, --permission-mode]
hook:
  folder: [$XDG_CONFIG_HOME/devin, ~/.config/devin]
  settings: config.json
  events: [{event: SessionStart}, {event: UserPromptSubmit}, {event: Stop}]
  id: ["{session_id}", "{sessionId}"]

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(12), unframed]
    regex: ['(?i)approve\s+once', '(?i)\bselect\b', '(?i)\bconfirm\b', '(?i)esc\s+cancel']

  - id: trust
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(12), unframed]
    regex: ['(?i)do\s+you\s+trust\s+the\s+authors\s+of\s+this\s+directory', '(?i)yes,\s+trust']
    not:
      - regex: ['(?i)ask\s+devin\s+to\s+build|guide\s+devin\s+while']

  - id: turn
    state: working
    priority: 60
    region: [bottom_non_empty_lines(8), unframed]
    any:
      - regex: ['(?i)running\s+tools', '(?i)esc\s+to\s+interrupt']
      - regex: ['(?i)guide\s+devin\s+while\s+it\s+works']
      - regex: ['(?i)reading\s+shell', '(?i)timeout:']

  - id: input-line
    state: idle
    priority: 10
    region: bottom_non_empty_lines(8)
    line_regex: ['^\W*❭']
    regex: ['(?i)ask\s+devin\s+to\s+build|context:']
