# Kilo Code. Not checked against the real program.
#
# It has opencode's interface: see opencode.yaml.
id: kilo
version: "2026.12.25"
aliases: [kilo-code, kilo code]
processes: [.kilo]

resume:
  conversation: [kilo, --session, "{id}"]
  latest: [kilo, --continue]
  keep_options: [-m, --model, --agent]
reports:
  decides_state: true
  replaces_on: [select, new, resume]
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
