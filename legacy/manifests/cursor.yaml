# Cursor CLI. Not checked against the real program.
#
# Its other name, `agent`, is too common to go by; the link resolves to cursor-agent.
id: cursor
version: "2026.12.25"
aliases: [cursor-agent]
command: cursor-agent

resume:
  conversation: [cursor-agent, --resume, "{id}"]
  latest: [cursor-agent, resume]
  keep_switches: [-f, --force]
  keep_options: [--model]
answer:
  approve: ["y"]
  interrupt: [C-c]
hook:
  folder: [$CURSOR_CONFIG_DIR, ~/.cursor]
  settings: hooks.json
  defaults: {version: 1}
  entry: {command: "{command}"}
  events: [{event: sessionStart, start: new}]
  id: ["{session_id}", "{conversation_id}", "{sessionId}", "{conversationId}"]

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(8), unframed]
    any:
      - line_regex: ['(?i)^\W*(proceed|allow|run)\b.*\(y\)']
      - line_regex: ['(?i)\(y\) \(enter\)\s*$']
      - line_regex: ['(?i)^\W*(skip \(esc or n\)|keep \(n\))']

  - id: turn
    state: working
    priority: 60
    region: bottom_non_empty_lines(8)
    any:
      - regex: ['(?i)ctrl\+c\s+to\s+stop']
      - line_regex: ['^\s*([⬡⬢]|[\x{2801}-\x{28ff}]+) \w+ing\b']

  - id: background-tasks
    state: working
    priority: 50
    background: true
    region: bottom_non_empty_lines(4)
    line_regex: ['(?i)^\W*[1-9][0-9]* background tasks?\b']
