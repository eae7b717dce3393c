# Qwen Code. Checked against 0.24.4.
#
# Its input box lies between two rules that start at the left edge, and stays up during a turn.
# A dialog takes its place. Its texts are translated, so the rules go by shape. In the title, ✳
# means the opposite of Claude Code's.
id: qwen
version: "2026.12.29"
aliases: [qwen-code, qwen code]
packages: ["@qwen-code/qwen-code/cli", "@qwen-code/qwen-code/dist/index"]

resume:
  conversation: [qwen, --resume, "{id}"]
  latest: [qwen, --continue]
  fork: [qwen, --resume, "{id}", --fork-session]
  conversation_options: [-r]
  drop_switches: [-c]
  drop_options: [-i, --prompt-interactive, --session-id]
  unrepeatable: [--worktree, --json-fd]
  keep_switches: [-y, --yolo, -s, --sandbox, -d, --debug, --bare, --safe-mode, --insecure,
                  --screen-reader, --telemetry, --chat-recording, --experimental-lsp,
                  --openai-logging]
  keep_options: [-m, --model, --approval-mode, --auth-type, --system-prompt, --append-system-prompt,
                 --output-style, --sandbox-image, --mcp-config, --proxy, --openai-api-key,
                 --openai-base-url, --max-session-turns, --max-tool-calls, --max-subagent-depth]
  keep_lists: [--include-directories, --add-dir, --allowed-tools, --core-tools, --exclude-tools,
               --allowed-mcp-server-names, --disabled-slash-commands, --fallback-model, -e,
               --extensions]
  variables: ["OPENAI_*", "ANTHROPIC_*", "GEMINI_*", "DASHSCOPE_*", "SANDBOX_*", SEATBELT_PROFILE]
reports:
  replaces_on: [startup, clear, resume, compact, branch]
answer:
  question: ['after_last(^\s*(╭|◆|> ))', 'before_last(^\s*(╰|⠏ ))', unframed]
prompt:
  region: prompt_box_body
  marker: '[>!*]\s?'
  suggests: true
  # A spinner.
  status: ' *[.\x{2801}-\x{28ff}][^(]*\([^)]*esc\s+to\s+cancel\)'
  quit: /quit
  placeholder: 'Type your message or @path/to/file'  # it is drawn before the cursor is put on it
transcript:
  reader: qwen
  folder: [$QWEN_RUNTIME_DIR, $QWEN_HOME, ~/.qwen]
  files: ["projects/*/chats/{id}.jsonl"]
  process: "sessions/{pid}.json"
hook:
  folder: [$QWEN_HOME, ~/.qwen]
  settings: settings.json
  entry: {matcher: "*", hooks: [{type: command, command: "{command}", timeout: 10000}]}
  events: [{event: SessionStart}]

rules:
  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    any:
      - line_regex: ['^[\s│]+[›❯●] +[0-9]+\. ']
      - regex: ['\n\s*⠏ (Waiting\s+for\s+user|等待用户确认)[^⠏]{0,40}\z']
    not:
      - regex: ['(?m)^───.*\n[>!*](\s|$)']
      - line_regex: ['^│ [>!*]\s']

  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    regex: ['^✳']

  - id: title-works
    state: working
    priority: 70
    region: osc_title
    regex: ['^◐']

  - id: tool-progress
    state: working
    priority: 70
    region: osc_progress
    regex: ['^4;3']

  - id: activity-line
    state: working
    priority: 60
    region: [above_prompt_box, 'from_last(^ {0,2}\S)']
    regex: ['\A\s*[.\x{2801}-\x{28ff}]', '(?i)esc\s+to\s+cancel|\([0-9]+[hms]\b']

  - id: steering-hint
    state: working
    priority: 60
    region: 'from_last(^───)'
    line_regex: ['^\s+Enter to steer']

  - id: input-box
    state: idle
    priority: 10
    region: prompt_box_body
    line_regex: ['^[>!*]']

  # A spinner where the input box will be. What is typed meanwhile is thrown away.
  - id: loading
    state: unknown
    priority: 5
    region: bottom_non_empty_lines(1)
    regex: ['\A\s*[.\x{2801}-\x{28ff}]+\s+\S.*(\.\.\.|…)\s*\z']
