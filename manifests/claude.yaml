# Claude Code. Checked against 2.1.358.
#
# Its input box is a ❯ line between two horizontal rules, with a footer below. A dialog replaces
# the box, so what follows the last rule is always live: the footer, or the dialog. Patterns allow
# a line break between any two words, because narrow panes wrap.
id: claude
version: "2026.12.29"
aliases: [claude-code]
packages: ["@anthropic-ai/claude-code/cli"]

wants_options:
  focus-events: ["on"]
resume:
  conversation: [claude, --resume, "{id}"]
  latest: [claude, --continue]
  fork: [claude, --resume, "{id}", --fork-session]
  conversation_options: [-r]
  drop_switches: [-c]
  drop_options: [--session-id, --from-pr, --teleport]
  unrepeatable: [-w, --worktree, --tmux, --cloud, --environment, --no-session-persistence]
  keep_switches: [--dangerously-skip-permissions, --allow-dangerously-skip-permissions,
                  --restricted, --safe-mode, --bare, --brief, --verbose, --ide, --chrome,
                  --no-chrome, --strict-mcp-config, --disable-slash-commands,
                  --allow-account-switch, --ax-screen-reader,
                  --exclude-dynamic-system-prompt-sections]
  keep_options: [--model, --fallback-model, --effort, --permission-mode, --permission-prompts,
                 --agent, --agents, --settings, --setting-sources, --plugin-dir, --plugin-url,
                 --system-prompt, --append-system-prompt, --system-prompt-file,
                 --append-system-prompt-file, --system-prompt-snapshot, --autocompact, --debug-file,
                 -n, --name]
  keep_lists: [--add-dir, --mcp-config, --allowedTools, --allowed-tools, --disallowedTools,
               --disallowed-tools, --tools, --betas, --file]
  variables: ["ANTHROPIC_*", MAX_THINKING_TOKENS, AWS_PROFILE, AWS_REGION, AWS_BEARER_TOKEN_BEDROCK,
              CLOUD_ML_REGION]
  continues_after_limit: true
reports:
  replaces_on: [clear, resume, compact, fork]
  fails_on: [auth]
answer:
  question: [after_last_horizontal_rule, unframed]
prompt:
  region: prompt_box_body
  marker: '[❯!>]\s?'
  suggests: true
  # A spinner with its tip, or a notice at the right.
  status: '[*·✢✳✶✻✽] [^\n]*(\n +⎿\s+Tip: .*(\n {5}.*)?)?| {20,}\S.* · .*|.*\bfocus-events off · .*'
  quit: /exit
transcript:
  reader: claude
  folder: [$CLAUDE_CONFIG_DIR, ~/.claude]
  files: ["projects/*/{id}.jsonl"]
  process: "sessions/{pid}.json"
retrying: '(?i)^\S (.+?) · retrying in'
hook:
  folder: [$CLAUDE_CONFIG_DIR, ~/.claude]
  settings: settings.json
  events: [{event: SessionStart}]
  unless: [agent_id]

rules:
  - id: transcript-view
    priority: 110
    skip_state_update: true
    region: [after_last_horizontal_rule, bottom_non_empty_lines(3)]
    regex: ['(?i)showing\s+detailed\s+transcript']

  - id: model-picker
    priority: 110
    skip_state_update: true
    region: after_last_horizontal_rule
    regex: ['(?i)enter\s+to\s+set\s+as\s+default']

  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: after_last_horizontal_rule
    any:
      - regex: ['(?i)esc\s+to\s+(cancel|exit)']
        any:
          - line_regex: ['^\s*❯']
          - regex: ['(?i)(enter\s+to\s+(select|confirm)|tab\s+to\s+amend|type\s+to\s+search)']
          - regex: ['(?i)requests\s+your\s+input']
      - regex: ['(?i)\b(do|would)\s+you\s+(want|like)\s+to\b|ready\s+to\s+submit|dynamic\s+workflow\?']
        line_regex: ['^[\s│]+❯ *[0-9]+\. ']
      # Whatever its words: a menu's key hints, or a numbered list with a cursor.
      - regex: ['(?im)(^\s*|·\s)enter\s+to\s+(select|confirm)']
      - line_regex: ['^[\s│]*❯ *[0-9]+\. ', '^[\s│]+[0-9]+\. ']
        not:
          - line_regex: ['^[●✻]']

  # A named session draws its name on a rule below the form.
  - id: form-above-a-rule
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(4)
    regex: ['(?i)esc\s+to\s+cancel\s*\n───.*\n\z']
    answer:
      question: [prompt_box_body, unframed]

  # The theme and login menus of a first run have no rule and no key hints.
  - id: menu-with-no-input-box
    state: blocked
    priority: 95
    line_regex: ['^\s+❯ *[0-9]+\. ']
    not:
      - line_regex: ['^───']

  # Inside tmux the title never changes.
  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['^[◐◑◒◓\x{2801}-\x{28ff}] ']

  - id: interrupt-hint
    state: working
    priority: 60
    region: after_last_horizontal_rule
    regex: ['(?i)esc\s+to\s+int(errupt|[a-z]*…)', '\A.*\S']
    not:
      - line_regex: ['^[●❯]']

  # Only indented notes and tips come between it and the input box.
  - id: activity-line
    state: working
    priority: 50
    region: [above_prompt_box, 'from_last(^\S)']
    regex: ['\A[*·✢✳✶✻✽] [^\n…·]+…']

  - id: background-work
    state: working
    priority: 75
    background: true
    region: [above_prompt_box, 'from_last(^\S)']
    regex: ['\A[*·✢✳✶✻✽] (?s:.{0,200})(?i:waiting\s+for\s+[0-9]+\s+background\s+\w+\s+to\s+finish|MCP\s+tasks?\s+still\s+running)']

  # It reports a shell that it has left running, such as a server, as work.
  - id: only-a-shell-runs
    state: idle
    priority: 20
    background: true
    region: osc_summary
    regex: ['^(idle|done|error)\b|^working [0-9]+ (shell|monitor)s?(, [0-9]+ monitors?)? still running$']

  # The box stays up during a turn, so it is not proof.
  - id: input-box
    state: idle
    priority: 10
    region: prompt_box_body
    line_regex: ['^[❯!>]']
