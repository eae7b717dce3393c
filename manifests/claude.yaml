# Claude Code. Checked against 2.1.358.
#
# Its input box is a ❯ line between two horizontal rules, with a footer below. A dialog replaces
# the box, so what follows the last rule is always live: the footer, or the dialog. Patterns allow
# a line break between any two words, because narrow panes wrap.
id: claude
version: "1"
processes: [claude-code]
rules:
  - id: transcript-view
    priority: 110
    skip_state_update: true
    region: bottom_non_empty_lines(3)
    regex: ['(?i)showing\s+detailed\s+transcript']

  - id: model-picker
    priority: 110
    skip_state_update: true
    region: after_last_horizontal_rule
    regex: ['(?i)enter\s+to\s+set\s+as\s+default']

  - id: dialog
    state: blocked
    priority: 100
    region: after_last_horizontal_rule
    any:
      - regex: ['(?i)esc\s+to\s+cancel']
        any:
          - line_regex: ['^\s*❯']
          - regex: ['(?i)(enter\s+to\s+(select|confirm)|tab\s+to\s+amend)']
      - regex: ['(?i)\b(do|would)\s+you\s+(want|like)\s+to\b']
        line_regex: ['^\s+❯ *[0-9]+\. ']

  # A named session draws its name on a rule below the form.
  - id: form-above-a-rule
    state: blocked
    priority: 100
    region: bottom_non_empty_lines(4)
    regex: ['(?i)esc\s+to\s+cancel\s*───.*\Z']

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

  # Inside tmux the title never changes.
  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['^[◐◑◒◓\u2801-\u28ff] ']

  - id: interrupt-hint
    state: working
    priority: 60
    region: after_last_horizontal_rule
    regex: ['(?i)esc\s+to\s+int(errupt|[a-z]*…)']

  # Only indented notes and tips come between it and the input box.
  - id: activity-line
    state: working
    priority: 50
    region: above_prompt_box
    regex: ['(?m)^[*·✢✳✶✻✽] [^\n…]+…[^\n]*(\n(\s[^\n]*+)?)*+\Z']

  - id: background-agents
    state: working
    priority: 50
    region: last_non_empty_above_prompt_box
    regex: ['^\W*Waiting for [0-9]+ background agents? to finish']

  - id: reports-idle
    state: idle
    priority: 20
    visible_idle: true
    region: osc_status
    regex: ['\bstate=(idle|done|error)\b']

  # The box stays up during a turn, so it is not proof.
  - id: input-box
    state: idle
    priority: 10
    region: prompt_box_body
    line_regex: ['^[❯!]']
