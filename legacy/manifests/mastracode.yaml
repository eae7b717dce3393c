# Mastra Code. Not checked against the real program.
#
# Nothing is known of its screen: only its hook tells its state.
id: mastracode
version: "2026.12.25"
aliases: [mastra-code, mastra code]
packages: [mastracode/dist/cli]
fallback: unknown

resume:
  conversation: [mastracode, --thread, "{id}"]
reports:
  decides_state: true
  replaces_on: [startup]
hook:
  folder: [~/.mastracode]
  makes_folder: true
  settings: hooks.json
  under: []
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
    - {event: Stop, state: idle}
    - {event: AgentEnd, state: idle}
    - {event: Interrupt, state: idle}
