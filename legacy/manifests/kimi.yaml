# Kimi Code. Not checked against the real program.
id: kimi
version: "2026.12.25"
aliases: [kimi-code, kimi code]

resume:
  conversation: [kimi, --session, "{id}"]
  latest: [kimi, --continue]
  keep_switches: [-y, --yolo]
  keep_options: [-m, --model]
reports:
  decides_state: true
  replaces_on: [startup, clear, new, resume]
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
    - {event: PermissionResult, state: working}
    - {event: PermissionRequest, state: blocked}
    - {event: Stop, state: idle}
    - {event: Interrupt, state: idle}

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(24), unframed]
    regex: ['(?i)(run\s+this\s+command|write\s+this\s+file|apply\s+these\s+edits|stop\s+this\s+task|ready\s+to\s+build\s+with\s+this\s+plan)\?', '(?i)\b(choose|approve|reject|revise)\b', '(?i)↵\s+confirm']

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(24), unframed]
    line_regex: ['(?i)^\W*question\b', '^\s*\? ']
    regex: ['↑↓\s+select', '(?i)esc\s+cancel']

  - id: older-approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(16), unframed]
    regex: ['(?i)requesting\s+approval', '(?i)\bapprove\b', '(?i)\breject\b']

  - id: turn
    state: working
    priority: 60
    region: bottom_non_empty_lines(10)
    line_regex: ['(?i)^\s*([🌑-🌘]$|[\x{2801}-\x{28ff}]+\s*(thinking\.\.\.|working\.\.\.|using ))']

  - id: background-agents
    state: working
    priority: 50
    background: true
    region: bottom_non_empty_lines(3)
    regex: ['\[[1-9][0-9]*\s+agents?\s+running\]']
