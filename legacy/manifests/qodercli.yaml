# Qoder CLI. Not checked against the real program.
id: qodercli
version: "2026.12.25"
aliases: [qoder, qodercn, qoderclicn]

resume:
  conversation: [qodercli, --resume, "{id}"]
  latest: [qodercli, --continue]
  keep_switches: [--yolo]
  keep_options: [--model]
hook:
  folder: [$QODER_CONFIG_DIR, ~/.qoder]
  settings: settings.json
  entry: {matcher: "*", hooks: [{type: command, command: "{command}", timeout: 10}]}
  events: [{event: SessionStart}]

rules:
  - id: confirmation
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(16), unframed]
    regex: ['(?i)waiting\s+for\s+user\s+confirmation|awaiting\s+approval']
    line_regex: ['(?i)^\W*([0-9]\. +)?(yes|no|allow|reject)\b']

  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(12), unframed]
    line_regex: ['(?i)^\W*(permission required|allow once or always\?|asking user|enter your response|review your answers:|shell awaiting input)']

  - id: turn
    state: working
    priority: 60
    region: bottom_non_empty_lines(10)
    any:
      - regex: ['(?i)\(esc\s+to\s+cancel,']
      - line_regex: ['^\s*[\x{2801}-\x{28ff}]\s+\w']
