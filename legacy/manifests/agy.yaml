# Antigravity CLI. Not checked against the real program.
id: agy
version: "2026.12.25"
aliases: [antigravity, antigravity-cli]

resume:
  conversation: [agy, --conversation, "{id}"]
  keep_options: [--model]
reports:
  source: "herdr:antigravity_cli"
  replaces_on: [""]  # its hook names no start source
hook:
  folder: [$ANTIGRAVITY_CLI_CONFIG_DIR, ~/.gemini/config]
  settings: hooks.json
  under: [herdrmux]
  entry: {type: command, command: "{command}", timeout: 10}
  events: [{event: PreInvocation}]
  id: ["{conversationId}"]
  prints: "{}"

rules:
  - id: permission
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(20), unframed]
    regex: ['(?i)requesting\s+permission\s+for:']
    any:
      - regex: ['(?i)do\s+you\s+want\s+to\s+proceed\?']
        line_regex: ['(?i)^\W*([0-9]\. )?yes\b']
      - regex: ['(?i)tab\s+amend', '(?i)edit\s+command']

  - id: activity-line
    state: working
    priority: 60
    region: bottom_non_empty_lines(10)
    line_regex: ['^\s*[\x{2801}-\x{28ff}]+\s+\w+ing\b']

  - id: background-tasks
    state: working
    priority: 50
    background: true
    region: bottom_non_empty_lines(2)
    regex: ['·\s+[1-9][0-9]*\s+tasks?\b']
