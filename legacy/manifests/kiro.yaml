# Kiro CLI. Not checked against the real program.
id: kiro
version: "2026.12.25"
aliases: [kiro-cli]
command: kiro-cli

rules:
  - id: empty-prompt
    state: idle
    priority: 110
    region: bottom_non_empty_lines(4)
    line_regex: ['(?i)^\W*ask a question,? or describe a task']

  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(16), unframed]
    any:
      - regex: ['(?i)requires\s+approval', '(?i)esc\s+to\s+close', '(?i)\b(allow|deny|yes|no)\b']
      - regex: ['(?i)tool\s+approval', '(?i)approve\s+all\s+pending']

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(4), unframed]
    regex: ['(?i)to\s+navigate', '(?i)to\s+submit', '(?i)esc\s+to\s+cancel']

  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['^[◐◓◑◒|/\\-] +kiro:']

  - id: progress
    state: working
    priority: 70
    region: osc_progress
    regex: ['^4;3']

  - id: footer-works
    state: working
    priority: 60
    region: bottom_non_empty_lines(4)
    regex: ['(?i)kiro\s+is\s+working|type\s+to\s+steer|ctrl\+s\s+to\s+queue']
