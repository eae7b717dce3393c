# Hermes Agent. Checked against 0.19.0.
#
# Its input line lies between two rules, and a sign before the ❯ tells the state: ⚕ in a turn, ⚠ at
# an approval, ? or ✎ at a question. Escape does nothing at a dialog, and C-c quits it when idle.
# While it prints, its own messages can lie between the last two rules, and begin with such a sign.
id: hermes
version: "2026.12.29"
aliases: [hermes-agent]
packages: [hermes_cli/main]

resume:
  conversation: [hermes, --resume, "{id}"]
  latest: [hermes, --continue]
  keep_switches: [--yolo, --tui]
  keep_options: [-m, --model, --provider, -t, --toolsets]
reports:
  replaces_on: [startup, new, resume]
answer:
  question: ['before_last(^╰)', 'after_last(^╭)', unframed]
  choose: ["{n}"]
  deny: [C-c]
  interrupt: [C-c]
  field: 'type below'
prompt:
  region: &input ['before_last(^───)', 'after_last(^───)']
  marker: '(⚕ |[\w-]+ )?❯( |$)'
  placeholder: 'msg=\w+ · .*'
  quit: /exit
hook:
  folder: [$HERMES_HOME, ~/.hermes]
  settings: config.yaml
  under: [plugins, enabled]
  events: [{event: session, start: resume}]
  files:
    plugins/herdrmux/plugin.yaml: |
      name: herdrmux
      version: "1"
      description: Tells herdrmux which conversation a pane holds
    plugins/herdrmux/__init__.py: |
      import contextlib
      import json
      import os
      import subprocess


      def tell(session_id="", platform="", **_):
          if "TMUX" in os.environ and platform in ("cli", "tui"):
              with contextlib.suppress(OSError, subprocess.SubprocessError):
                  fields = json.dumps({"session_id": session_id})
                  subprocess.run(["sh", {script}, "session"], input=fields, text=True, timeout=2)


      def register(context):
          for event in ("on_session_start", "on_session_reset", "pre_llm_call"):
              context.register_hook(event, tell)

rules:
  - id: approval
    state: blocked
    priority: 150
    visible_blocker: true
    region: *input
    regex: ['\A⚠ +❯']
    answer:
      deny: []

  - id: question
    state: blocked
    priority: 150
    visible_blocker: true
    region: *input
    regex: ['\A[?✎🔐🔑] +❯']

  - id: turn
    state: working
    priority: 140
    region: *input
    regex: ['\A[⚕\x{2801}-\x{28ff}] +❯']

  - id: input-line
    state: idle
    priority: 140
    region: *input
    regex: ['\A([\w-]+ )?❯']

  # The rest is for `--tui`, and for panes so narrow that the rules are left out. Not checked.
  - id: title-asks
    state: blocked
    priority: 130
    region: osc_title
    regex: ['^⚠']

  - id: title-works
    state: working
    priority: 120
    region: osc_title
    regex: ['^⏳']

  - id: interrupt-hint
    state: working
    priority: 110
    region: bottom_non_empty_lines(5)
    regex: ['(?i)msg=interrupt|ctrl\+c\s+to\s+interrupt']

  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(14), unframed]
    # A reply is indented further.
    line_regex: ['(?i)^ {0,3}(?=\S).*(enter\s+(to\s+)?(confirm|select|send)|to\s+select|↑/?↓\s+select)']
    any:
      - regex: ['(?i)dangerous|approval|hermes\s+needs\s+your|type\s+your\s+answer']
      - regex: ['(?i)(allow|approve)\s+once', '(?i)\b(deny|cancel)\b']
      - regex: ['(?i)start\s+a\s+new\s+session', '(?i)keep\s+going']

  - id: secret
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(6), unframed]
    line_regex: ['(?i)^ {0,3}(🔑|([^\w\s]+ +)?(sudo password|skill setup))']

  - id: cancel-hint
    state: working
    priority: 30
    region: bottom_non_empty_lines(4)
    regex: ['(?i)ctrl\+c\s+cancel']

  - id: title-rests
    state: idle
    priority: 10
    region: osc_title
    regex: ['^✓']

  # It wipes its input line each time that it prints, and may be slow to draw it again.
  - id: printing
    skip_state_update: true
    region: bottom_non_empty_lines(1)
    regex: ['\A[^❯]*\z']
