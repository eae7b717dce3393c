# Kimi Code. Checked against 2.1.0.
#
# Its input box is framed, with the spinner right above it and two lines of status below. A dialog
# takes the box's place, between two rules. Replies are indented further than any of these.
id: kimi
version: "2026.12.29"
aliases: [kimi-code, kimi code]
packages: ["@moonshot-ai/kimi-code/dist/main"]

resume:
  conversation: [kimi, --session, "{id}"]
  latest: [kimi, --continue]
  keep_switches: [-y, --yolo]
  keep_options: [-m, --model]
reports:
  decides_state: true
  replaces_on: [startup, clear, new, resume]
answer:
  question: ['before_last(^ ?───)', 'after_last(^ ?───)']
  choose: ["{n}"]
prompt:
  region: ['before_last(^ ?╰)', 'after_last(^ ?╭)', unframed]
  marker: '\s*>( |$)'
  quit: /exit
hook:
  folder: [$KIMI_CODE_HOME, ~/.kimi-code]
  settings: config.toml
  entry: {event: "{event}", command: "{command}", timeout: 10}
  events:
    - {event: SessionStart, start: startup}
    - {event: PreToolUse, when: {tool_name: AskUserQuestion}, state: blocked}
    - {event: PostToolUse, when: {tool_name: AskUserQuestion}, state: working}
    - {event: PostToolUseFailure, when: {tool_name: AskUserQuestion}, state: working}
    - {event: UserPromptSubmit, state: working}
    - {event: PreToolUse, state: working}
    - {event: SubagentStart, state: working}
    - {event: PreCompact, state: working}
    - {event: PostCompact, when: {trigger: manual}, state: idle}
    - {event: PostCompact, state: working}
    - {event: PermissionResult, state: working}
    - {event: PermissionRequest, state: blocked}
    - {event: Stop, state: idle}
    - {event: StopFailure, state: idle}
    - {event: Interrupt, state: idle}

rules:
  - id: answers-to-submit
    state: blocked
    priority: 101
    visible_blocker: true
    region: 'from_last(^ ?╰|^ {2,3}(?=\S).*(↑/?↓|↵))'
    regex: ['\A\s+↑↓ select\s+1/2 choose\s+↵\s+confirm']
    answer:
      approve: ["1"]

  # Each option has a description in its own column, which would be read as an option too.
  - id: trust
    state: blocked
    priority: 101
    visible_blocker: true
    region: 'after_last(^ ?╰)'
    line_regex: ['^ {3}❯ Trust this folder$']
    answer:
      question: ['before_last(❯ Trust)', 'after_last(^ ?───)']
      approve: [Enter]

  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: 'from_last(^ ?╰|^ {2,3}(?=\S).*(↑/?↓|↵))'
    regex: ['\A {2,3}\S', '(?m)^ ?───']

  - id: spinner
    state: working
    priority: 60
    region: ['before_last(^ ?╭)', bottom_non_empty_lines(12)]
    line_regex: ['^ {1,2}([🌑-🌘]|[\x{2801}-\x{28ff}])( |$)']

  - id: background-agents
    state: working
    priority: 50
    background: true
    region: bottom_non_empty_lines(3)
    regex: ['\[[1-9][0-9]*\s+agents?\s+running\]']

  - id: input-box
    state: idle
    priority: 10
    region: 'from_last(^ ?╭)'
    line_regex: ['^ ?│ [>!]']
