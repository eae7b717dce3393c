# Maki. Not checked against the real program.
#
# A narrow pane loses the mode label of the bottom row.
id: maki
version: "2026.12.25"

rules:
  - id: permission
    state: blocked
    priority: 100
    visible_blocker: true
    answer:
      approve: ["y"]
      deny: ["n"]
    region: [bottom_non_empty_lines(16), unframed]
    regex: ['(?i)permission\s+required']
    any:
      - regex: ['(?i)\by\s+allow', '(?i)\bn\s+deny']
      - regex: ['(?i)confirm\s+(allow|deny)']

  - id: plan
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(12), unframed]
    regex: ['(?i)plan\s+complete', '(?i)enter\s+confirm']

  - id: spinner
    state: working
    priority: 60
    region: bottom_non_empty_lines(1)
    regex: ['[\x{2801}-\x{28ff}]\s*\[(BUILD|PLAN|BASH)\]']

  - id: mode-label
    state: idle
    priority: 50
    region: bottom_non_empty_lines(1)
    regex: ['\[(BUILD|PLAN|BASH)\]']

  - id: queueing-prompt
    state: working
    priority: 40
    region: bottom_non_empty_lines(5)
    line_regex: ['(?i)❯ .*queue another prompt']

  - id: input-line
    state: idle
    priority: 10
    region: bottom_non_empty_lines(5)
    line_regex: ['^\W*❯']
