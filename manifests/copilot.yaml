# GitHub Copilot CLI. Checked against 1.0.102.
#
# Its input box ends in ╹▀▀▀, or in a rule if the terminal's colours are unknown, and the footer
# below shows the turn. A dialog takes the place of both, so its key hints are the last words on the
# screen. Its progress report is the same while it works and while it waits, so a dialog has to
# outrank that.
id: copilot
version: "2026.12.29"
aliases: [github-copilot, ghcs]
packages: ["@github/copilot/npm-loader", "@github/copilot/index"]

resume:
  conversation: [copilot, "--resume={id}"]
  latest: [copilot, --continue]
  conversation_options: [-r]
  drop_options: [-i, --interactive, --attachment, --session-id, -n, --name]
  unrepeatable: [--connect]
  keep_switches: [--allow-all, --allow-all-tools, --allow-all-paths, --allow-all-urls, --yolo,
                  --autopilot, --plan, --trust-folder, --disallow-temp-dir, --disable-builtin-mcps,
                  --no-ask-user, --no-custom-instructions, --experimental, --screen-reader]
  keep_options: [--model, --reasoning-effort, --agent, --mode, -C, --add-dir, --plugin-dir,
                 --additional-mcp-config, --disable-mcp-server, --enable-mcp-server]
  keep_lists: [--allow-tool, --deny-tool, --available-tools, --excluded-tools, --allow-url,
               --deny-url, --secret-env-vars]
  variables: [GH_HOST, GH_TOKEN, GITHUB_TOKEN]
answer:
  question: ['before_last(^(╰|───))', 'after_last(^(╭|───))', unframed]
  interrupt: [Escape, Escape]
prompt:
  region: ['before_last(^(╹▀|───))', 'from_last(^(╻▄|───))', 'after_last(^(╻▄|───))']
  marker: '[┃❯] ?'
  suggests: true
  needs_focus: true
  # The folder and its branch.
  status: ' [/~]\S.*| ~( .*)?'
  quit: /exit
transcript:
  reader: copilot
  folder: [$COPILOT_HOME, ~/.copilot]
  files: ["session-state/{id}/events.jsonl"]
  process: "session-state/{id}/inuse.{pid}.lock"
hook:
  folder: [$COPILOT_HOME, ~/.copilot]
  settings: hooks/herdrmux.json
  defaults: {version: 1}
  entry: {type: command, bash: "{command}", timeoutSec: 10}
  events: [{event: sessionStart, start: new}]
  id: ["{sessionId}", "{session_id}"]

rules:
  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(5), unframed]
    any:
      - regex: ['(?i)enter\s+(to\s+)?(select|confirm|submit|accept)(?s:.{0,100})\besc\s+(to\s+)?cancel\W*\z']
      - regex: ['(?i)enter\s+(to\s+)?(select|confirm|submit|accept).*\n(╰|───).*\n\z']
    not:
      - line_regex: ['^╹▀']

  # While "Other" is selected, a box for one's own words lies below the form, with no footer.
  - id: form-with-field
    state: blocked
    priority: 101
    visible_blocker: true
    regex: ['(?i)enter\s+accept(?s:.{0,100})\n───.*\n(───|╻▄).*\n([❯┃ ].*\n)+(───|╹▀).*\n\z']
    answer:
      question: ['before_last(^(╹▀|───))', 'before_last(^(╻▄|───))', 'before_last(^───)',
                 'after_last(^───)', unframed]

  # Its start has the spinner of a turn.
  - id: loading
    priority: 70
    skip_state_update: true
    region: 'from_last(^(╹▀|───))'
    line_regex: ['^ ?[●◉◎○] Loading:']

  - id: footer-works
    state: working
    priority: 60
    region: 'from_last(^(╹▀|───))'
    regex: ['(?m)^ ?[●◉◎○] \w|\besc\s+(again\s+)?(to\s+)?(interrupt|cancel)']

  # Earlier releases drew rules around the input, with the turn above them.
  - id: activity-line
    state: working
    priority: 60
    region: last_non_empty_above_prompt_box
    regex: ['(?i)^ ?[●◉◎○∙] .*\(esc (again )?to cancel']

  - id: progress
    state: working
    priority: 50
    region: osc_progress
    regex: ['^4;3']

  - id: input-box
    state: idle
    priority: 10
    any:
      - line_regex: ['^╹▀']
      - regex: ['(?m)^─+\n❯']
