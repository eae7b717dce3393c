# Cline. Checked against 3.0.76.
#
# Its input box lies between two rules, and a dialog takes its place. The one sign of a turn is a
# spinner beside the start of the last message, where a finished one has a mark. Once a long reply
# has pushed that off the screen, nothing tells the state.
id: cline
version: "2026.12.29"
fallback: unknown
unless_arguments: [--cline-hub-daemon, --acp, --json]

resume:
  conversation: [cline, --id, "{id}"]
  keep_switches: [-p, --plan]
  keep_options: [--auto-approve, -m, --model, -P, --provider, --thinking, --config, --data-dir]
answer:
  question: ['from_last(^ Cline (needs|is asking) )', 'before_last(\(Tab\)$)']
prompt:
  status: ' *[\x{2801}-\x{28ff}] [^(]*\(esc to cancel\)'
  region: ['before_last(^\s*───)', 'after_last(^\s*───)']
  marker: '\s*❯( |$)'
  placeholder: 'What can I do for you\?|Ask anything\.\.\.|Plan something\.\.\.'
  quit: /quit

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: &foot 'from_last(^───|^ Cline (needs|is asking) |^  \[y\] )'
    regex: ['\A  \[y\] Approve\s+\[n\] Deny']
    answer:
      approve: ["y"]
      deny: ["n"]

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: *foot
    regex: ['\A Cline ']

  - id: notice
    state: blocked
    priority: 100
    visible_blocker: true
    regex: ['Press\s+Enter\s+to\s+\w+,\s+any\s+other\s+key\s+to\s+close']
    not:
      - line_regex: ['^ [*❯] ']
    answer:
      question: 'before_last(Press Enter to)'

  - id: spinner
    state: working
    priority: 60
    line_regex: ['^ [\x{2801}-\x{28ff}] ']

  - id: finished-message
    state: idle
    priority: 10
    line_regex: ['^ [^\w\s]( |$)|^ x ', '^❯']

  - id: start-page
    state: idle
    priority: 10
    line_regex: ['^\s*❯']
    regex: ['Use\s+/\s+for\s+slash\s+commands']
