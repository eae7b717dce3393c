# Mastra Code. Checked against 0.32.1.
#
# The › in its input box gives way to other signs during a turn. A question is a frame above the
# box; an approval is drawn over the middle of the screen. It takes no conversation's id when it is
# interactive, but opens the folder's latest by itself.
id: mastracode
version: "2026.12.29"
aliases: [mastra-code, mastra code]
packages: [mastracode/dist/cli]
fallback: unknown

resume:
  latest: [mastracode]
reports:
  decides_state: true
  replaces_on: [startup]
prompt:
  region: ['from_last(^╭)', 'after_last(^╭)', 'before_last(^╰)', unframed]
  marker: '  \S( |$)'
  quit: /exit
hook:
  folder: [~/.mastracode]
  makes_folder: true
  settings: hooks.json
  under: []
  id: []
  entry: {type: command, command: "{command}", timeout: 10000, description: Report to herdrmux}
  events:
    - {event: SessionStart, start: startup, state: idle}
    - {event: UserPromptSubmit, state: working}
    - {event: AgentStart, state: working}
    - {event: PreToolUse, state: working}
    - {event: PermissionResult, state: working}
    - {event: SubagentStart, state: working}
    - {event: SubagentEnd, state: working}
    - {event: PermissionRequest, state: blocked}
    # A question suspends the run, which Stop would report as complete.
    - {event: AgentEnd, when: {stop_reason: suspended}, state: blocked}
    - {event: AgentEnd, state: idle}
    - {event: Interrupt, state: idle}

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    line_regex: ['^.{2,}  ⚠ Tool Approval Required', '^.{2,}  Allow\? yes\s+no']
    answer:
      question: ['from_last(⚠ Tool Approval Required)', 'before_last(Allow\? yes)']
      approve: ["y"]
      deny: ["n"]

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: ['before_last(^╭)', 'from_last(^╭)']
    regex: ['(?m)^│ (↑↓.*)?Enter to \w+.*Esc ']
    answer:
      question: ['before_last(^╭)', 'after_last(^╭)', 'before_last(Enter to )', unframed]

  - id: menu
    state: blocked
    priority: 100
    visible_blocker: true
    line_regex: ['^.{2,}  ↑↓.*\bEnter\b.*\bEsc\b']

  # Its first turn shows only once the thread has been made, and until then there is no clock.
  - id: first-prompt
    state: working
    priority: 70
    regex: ['shortcuts\n+╭─+╮\n│ » .*\n(│.*\n)*╰.*\n+( Created thread.*\n+)?╭.*\n│.*\n╰.*\n▐.*▌  ']

  # The › is slow to fade then, and it looks the same if that turn was interrupted at once.
  - id: first-prompt-or-interrupted
    state: unknown
    priority: 70
    regex: ['shortcuts\n+╭─+╮\n│ » .*\n(│.*\n)*╰.*\n+( Created thread.*\n+)?╭.*\n│ ›.*\n╰.*\n▐.*▌ \w+  ']

  # Later, the clock may still show how the last turn ended when the next prompt has been taken.
  - id: prompt-taken
    state: unknown
    priority: 70
    regex: ['(?m)^│ » .*\n(│.*\n)*╰.*\n+╭.*\n│ ›.*\n╰.*\n▐.*▌ \w+ [✓×]']

  - id: input-box
    state: idle
    priority: 60
    region: &box 'from_last(^╭)'
    line_regex: ['^│ ›']

  # A / or an @ that is typed first takes the sign's place.
  - id: command
    skip_state_update: true
    priority: 60
    region: *box
    line_regex: ['^│ [/@]']

  - id: turn
    state: working
    priority: 50
    region: *box
    regex: ['\A╭.*\n│ \S? ', '(?m)^▐.*▌ [0-9]+[hms]']
