# OpenAI Codex. Checked against 0.177.3.
#
# Its input line starts with ›, and so does the chosen item of a dialog. A dialog's key hints are
# the last thing on the screen, where the footer otherwise is. Patterns allow a line break between
# any two words, because narrow panes wrap.
id: codex
version: "2026.12.29"
fallback: unknown

resume:
  conversation: [codex, resume, "{id}"]
  latest: [codex, resume, --last]
  fork: [codex, fork, "{id}"]
  drop_switches: [--all, --include-non-interactive]
  drop_options: [-i, --image]
  unrepeatable: [--worktree, --cloud]
  keep_switches: [--full-auto, --yolo, --dangerously-bypass-approvals-and-sandbox,
                  --dangerously-bypass-hook-trust, --approve-for-me, --search, --oss,
                  --strict-config, --no-alt-screen, --no-daemon]
  keep_options: [-m, --model, -p, --profile, -c, --config, -s, --sandbox, -a, --ask-for-approval,
                 -C, --cd, --add-dir, --enable, --disable, --local-provider, --remote,
                 --remote-auth-token-env]
  variables: ["OPENAI_*"]
reports:
  replaces_on: [startup, clear, resume, compact]
answer:
  question: ['after_last(^(•|■|✔|▸|\s+▸ |\s+[+] Show details))']
prompt:
  # The footer follows the draft after a blank line, or a rule if the terminal's colours are unknown.
  region: ['from_last(^›)', 'before_last(^───)', 'before_last(^$)']
  marker: '›[ \x{2800}-\x{28ff}]?'
  suggests: true
  # A spinner, or a tip.
  status: '\S [^\n]*\([0-9hms ]+• esc to\s+interrupt\).*|\s*└ Tip: .*(\n {4}.*)?'
  quit: /quit
transcript:
  reader: codex
  folder: [$CODEX_HOME, ~/.codex]
  files: ["sessions/*/*/*/rollout-*-{id}.jsonl"]
retrying: '^[•◦] (Reconnecting\.\.\. [0-9]+/[0-9]+)'
hook:
  folder: [$CODEX_HOME, ~/.codex]
  settings: hooks.json
  events: [{event: UserPromptSubmit, start: resume}]
  unless: [agent_id]
  # One daemon runs the hooks of every instance.
  directory: "{cwd}"
  prompt: "{prompt}"
  note: Codex will ask you to trust the new hook

rules:
  - id: transcript-view
    priority: 110
    skip_state_update: true
    region: [after_last_prompt_marker, bottom_non_empty_lines(3)]
    regex: ['to\s+scroll', '\bq\s+to\s+quit']

  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(4)
    any:
      - regex: ['(?i)enter\s+to\s+confirm\s+or\s+esc\s+to\s+cancel(\s+or\s+[\w\s]+)?\W*\z']
      - regex: ['(?i)enter\s+to\s+submit\s+(answer|all)[^›]*esc\s+to\s+interrupt\W*\z']
      - regex: ['(?i)enter\s+(continue[\s·]+esc\s+(back|quit)|confirm[\s·]+esc\s+skip)[^›]{0,20}\z']
      - regex: ['(?i)press\s+enter\s+to\s+continue\W*\z']
      - regex: ['(?i)clear\s+notes\W+enter\s+to\s+submit\s+(answer|all)[^›]*\z']

  # Whatever its words: a numbered list with the cursor, then a paragraph of key hints.
  - id: menu
    state: blocked
    priority: 100
    visible_blocker: true
    region: 'from_last(^\s*›)'
    regex:
      - '\A\s*› [0-9]+\. '
      - '(?i)\n\n(.+\n)?.*\benter\s+(to\s+)?(select|confirm|submit|continue).*\n(.+\n)?\z'
    not:
      - line_regex: ['^───']

  # Such a list may also end the screen. A draft has the footer below it.
  - id: bare-menu
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(9)
    regex: ['(?m)^[ ›] 1\. .+\n([ ›] [2-9]\. .+\n)+\z']
    line_regex: ['^› [0-9]\. ']

  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    regex: ['^\[ . \] Action Required']

  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['(^| )[⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏]( |$)']

  - id: activity-line
    state: working
    priority: 60
    region: ['before_last(^›)', 'from_last(^[•◦■✗✓] (?!Queued|Messages to be))']
    regex: ['\A[•◦] .*\(([0-9]+[hms] )+• esc( to int|[ a-z]*…)']

  - id: interrupt-hint
    state: working
    priority: 60
    region: bottom_non_empty_lines(1)
    regex: ['^\s+(.* · )?esc to interrupt\b']

  # Its first input line has no footer but this, and may yet give way to the trust dialog.
  - id: loading
    state: unknown
    priority: 20
    region: 'from_last(^›)'
    regex: ['\A›.*\n[\s─]*\? for shortcuts\n\z']

  # The line stays up during a turn, so it is not proof.
  - id: input-line
    state: idle
    priority: 10
    line_regex: ['^›']
