# Letta Code. Not checked against the real program.
#
# Its progress report means that it waits. Old spinners stay on the screen, so only the lines
# next to the prompt count.
id: letta
version: "2026.12.25"
aliases: [letta-code, letta code]
packages: ["@letta-ai/letta-code/letta"]
unless_arguments: [-p, --prompt, --output-format, --input-format, -h, --help, -v, --version,
                   agents, connect, memfs, memory, messages, remote, server, update]
fallback: unknown

resume:
  conversation: [letta, --conversation, "{id}"]
  special_ids:
    - id: 'default:(?<agent>.+)'
      run: [letta, --conversation, default, --agent, "{agent}"]
  keep_switches: [--yolo]
  keep_options: [-m, --model, --permission-mode]
hook:
  folder: [~/.letta]
  settings: settings.json
  entry: {hooks: [{type: command, command: "{command}", timeout: 10000}]}
  events:
    - {event: SessionStart, when: {conversation_id: default}, id: ["default:{agent_id}"]}
    - {event: SessionStart, id: ["{conversation_id}"]}
  start: resume

rules:
  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(16), unframed]
    regex: ['(?i)run\s+this\s+command\?', '(?i)enter\s+to\s+select\s+·\s+esc\s+to\s+cancel.*\n(.*\n){0,2}\z']

  - id: progress-waits
    state: blocked
    priority: 90
    region: osc_progress
    regex: ['^4;3']

  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    regex: ['^\[ . \] Action Required']

  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['(^| )[\x{2801}-\x{28ff}]( |$)']

  - id: activity-line
    state: working
    priority: 60
    region: [above_prompt_box, bottom_non_empty_lines(3)]
    any:
      - regex: ['\bis\s+\w+ing\b.*…\s+\(esc\s+to\s+interrupt']
      - line_regex: ['^\W*Running\.\.\.']

  - id: empty-prompt
    state: idle
    priority: 10
    region: bottom_non_empty_lines(6)
    line_regex: ['^›(\s*$| Try ")']
