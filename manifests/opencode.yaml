# opencode. Checked against 1.19.5.
#
# Its input box has a ┃ edge and ends in ╹▀▀▀, with a footer below. A dialog has the same edge and
# takes the box's place. In a narrow pane the footer's hints break up, but its bar of ■ and ⬝ stays.
id: opencode
version: "2026.12.25"
aliases: [opencode2, open-code]
processes: [.opencode]

resume:
  conversation: [opencode, --session, "{id}"]
  latest: [opencode, --continue]
  keep_options: [-m, --model, --agent]
reports:
  decides_state: true
  replaces_on: [select]
answer:
  question: ['before_last(^\s*┃)', 'after_last(^(?!\s*┃))', unframed]
  choose: ["{n}"]
  interrupt: [Escape, Escape]
prompt:
  # The box's last line names the model.
  region: ['before_last(^\s*╹)', 'before_last(^\s*┃)', 'after_last(^(?!\s*┃))']
  marker: '\s*┃'
  placeholder: '(?s)Ask anything(…|\.\.\.).*'

rules:
  - id: permission
    state: blocked
    priority: 100
    visible_blocker: true
    line_regex: ['^\s*┃\s+(△ (Permission required|Always allow|Reject)|Allow once\s+Allow always)']
    not:
      - line_regex: ['^\s*╹▀']
    answer:
      approve: [Enter]

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: 'from_last(^\s*(╹▀|┃.*\besc\b))'
    regex: ['\A\s*┃', '\bdismiss\b', '\benter\b']

  - id: activity-bar
    state: working
    priority: 60
    region: 'from_last(^\s*╹▀)'
    line_regex: ['^\s*[■⬝]{4}|\besc (again to |to )?interrupt|ctrl\+c to interrupt']

  - id: input-box
    state: idle
    priority: 10
    line_regex: ['^\s*╹▀']
