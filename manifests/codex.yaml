# OpenAI Codex. Checked against 0.177.3.
#
# Its input line starts with ›, and so does the chosen item of a dialog. A dialog's key hints are
# the last thing on the screen, where the footer otherwise is. Patterns allow a line break between
# any two words, because narrow panes wrap.
id: codex
version: "1"
fallback: unknown
rules:
  - id: transcript-view
    priority: 110
    skip_state_update: true
    region: bottom_non_empty_lines(3)
    regex: ['to\s+scroll', '\bq\s+to\s+quit']

  - id: dialog
    state: blocked
    priority: 100
    region: bottom_non_empty_lines(3)
    any:
      - regex: ['(?i)enter\s+to\s+confirm\s+or\s+esc\s+to\s+cancel\W*\Z']
      - regex: ['(?i)enter\s+to\s+submit\s+(answer|all)[\s|]+(.*\s)?esc\s+to\s+interrupt\W*\Z']
      - regex: ['(?i)enter\s+continue[\s·]+esc\s+back[^›]*quit\W*\Z']
      - regex: ['(?i)press\s+enter\s+to\s+continue\W*\Z']

  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    regex: ['^\[ . \] Action Required']

  - id: reports-blocked
    state: blocked
    priority: 90
    region: osc_status
    regex: ['\bstate=blocked\b']

  - id: reports-working
    state: working
    priority: 80
    region: osc_status
    regex: ['\bstate=working\b']

  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['(^| )[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]( |$)']

  - id: activity-line
    state: working
    priority: 60
    region: current_prompt_block_marker
    regex: ['^• .*\(([0-9]+[hms] )+• esc to int']

  - id: interrupt-hint
    state: working
    priority: 60
    region: bottom_non_empty_lines(1)
    regex: ['^\s+(.* · )?esc to interrupt\b']

  - id: reports-idle
    state: idle
    priority: 20
    visible_idle: true
    region: osc_status
    regex: ['\bstate=(idle|done|error)\b']

  # The line stays up during a turn, so it is not proof.
  - id: input-line
    state: idle
    priority: 10
    line_regex: ['^›']
