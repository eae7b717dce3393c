# Gemini CLI. Checked against 0.72.0.
#
# Replies are indented by two columns, so whatever starts further left is the interface's own. A
# dialog is a box with ● on its chosen item, and takes the place of the input line and the footer.
id: gemini
version: "2026.12.29"
packages: ["@google/gemini-cli/bundle/gemini", "@google/gemini-cli/dist/index"]

resume:
  conversation: [gemini, --resume, "{id}"]
  latest: [gemini, --resume, latest]
  fork: [gemini, --session-file, "{path}"]
  conversation_options: [-r]
  drop_options: [-i, --prompt-interactive, --session-id]
  unrepeatable: [-w, --worktree]
  keep_switches: [-y, --yolo, -s, --sandbox, -d, --debug, --skip-trust, --screen-reader,
                  --raw-output, --accept-raw-output-risk]
  keep_options: [-m, --model, --approval-mode, --include-directories, --allowed-tools,
                 --allowed-mcp-server-names, -e, --extensions, --policy, --admin-policy]
  variables: ["GOOGLE_*", "SANDBOX_*", SEATBELT_PROFILE]
reports:
  replaces_on: [startup, clear, resume]  # it starts again once a folder is trusted
answer:
  question: ['after_last(^ ?╭)', 'before_last(^ ?╰)', unframed]
prompt:
  region: ['from_last(^[ │]{1,2}[>!*](\s|$))', 'before_last(^[▀╰])', unframed]
  marker: '\s*[>!*]\s?'
  suggests: true
  placeholder: 'Type your message or @path/to/file'
  # A hint at the right, or a spinner.
  status: '.*\? for shortcuts| *[\x{2801}-\x{28ff}] [^(]*\(esc\s+to\s+cancel,[^)]*\).*'
  quit: /quit
transcript:
  reader: gemini
  folder: [$GEMINI_CLI_HOME/.gemini, ~/.gemini]
  files: ["tmp/*/chats/session-*-{short_id}.jsonl"]
retrying: '(Attempt [0-9]+/[0-9]+)\) \(esc to cancel'
hook:
  folder: [$GEMINI_CLI_HOME/.gemini, ~/.gemini]
  settings: settings.json
  entry: {hooks: [{type: command, command: "{command}", timeout: 10000}]}
  events: [{event: SessionStart}]

rules:
  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: 'after_last(^ ?╭)'
    line_regex: ['^ ?│ +([●❯] +[0-9]+\. |.*(Enter to (select|submit)|Esc to cancel))']
    regex: ['(?m)^ ?╰─.*\n(.*(Waiting for user|confirmation).*\n)*\z']

  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    regex: ['^✋']

  - id: title-works
    state: working
    priority: 70
    region: osc_title
    regex: ['^[✦⏲]']

  - id: activity-line
    state: working
    priority: 60
    region: bottom_non_empty_lines(16)
    line_regex: ['^ ?([\x{2801}-\x{28ff}]+ \S|[^\s✦>│].*\(esc to cancel, [0-9])']

  - id: input-line
    state: idle
    priority: 10
    line_regex: ['^[ │]{1,2}[>!*](\s|$)']
