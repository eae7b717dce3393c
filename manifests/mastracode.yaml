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
