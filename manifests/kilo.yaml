# Kilo Code. Checked against 7.7.7.
#
# It has opencode's interface: see opencode.yaml.
id: kilo
version: "2026.12.29"
aliases: [kilo-code, kilo code]
processes: [.kilo]

resume:
  conversation: [kilo, --session, "{id}"]
  latest: [kilo, --continue]
  fork: [kilo, --session, "{id}", --fork]
  conversation_options: [-s]
  drop_switches: [-c]
  drop_options: [--prompt]
  keep_operands: true
  loading: '^\s*┃\s+Ask anything(…|\.\.\.)'
  keep_switches: [--auto, --pure, --mini, --mdns, --no-replay, --print-logs]
  keep_options: [-m, --model, --agent, --port, --hostname, --log-level]
  variables: ["ANTHROPIC_*", "OPENAI_*", AWS_PROFILE, AWS_REGION]
reports:
  decides_state: true
  replaces_on: [select, new, resume]
answer:
  question: ['before_last(^\s*┃)', 'after_last(^(?!\s*┃))', unframed]
  choose: ["{n}"]
  field: 'Type your own answer\n +\S'
  interrupt: [Escape, Escape]
prompt:
  # The box's last line names the model.
  region: ['before_last(^\s*╹)', 'before_last(^\s*┃)', 'after_last(^(?!\s*┃))']
  marker: '\s*┃'
  placeholder: '(?s)Ask anything(…|\.\.\.).*'
  status: ' *▣ +\S.* · .*'
  quit: /exit
transcript:
  reader: opencode
  folder: [$XDG_DATA_HOME/kilo, ~/.local/share/kilo]
  files: [$KILO_DB, kilo.db]
retrying: '^[\s■⬝]*(.*?)\s*\[retrying'
hook:
  folder: [$XDG_CONFIG_HOME/kilo, ~/.config/kilo]
  events: [{event: message, start: select}]
  files:
    plugin/herdrmux.js: |
      import { execFile } from "node:child_process";

      let queue = Promise.resolve();
      function tell(event, fields) {
        if (!process.env.TMUX) return;
        queue = queue.then(() => new Promise((done) => {
          const { stdin } = execFile("sh", [{script}, event], { timeout: 10000 }, done);
          stdin.on("error", done).end(JSON.stringify(fields));
        })).catch(() => {});
      }

      export const Herdrmux = async () => {
        const children = new Set();
        return {
          event: async ({ event }) => {
            const session = event.type.startsWith("session.") && event.properties?.info;
            if (session?.parentID) children.add(session.id);
          },
          "chat.message": async ({ sessionID }) => {
            if (!children.has(sessionID)) tell("message", { session_id: sessionID });
          },
        };
      };

rules:
  - id: permission
    state: blocked
    priority: 100
    visible_blocker: true
    line_regex: ['^\s*┃\s+(△ (Permission required|Always allow|Reject)|Allow once\s+Allow always)']
    not:
      - line_regex: ['^\s*╹▀']
    answer:
      approve: [Enter]
      buttons: [Allow once, Allow always, Reject]
      confirm_deny: '\A\s*△ Reject permission\n(?s:.*)\benter confirm\s+esc cancel\s*\z'

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: 'from_last(^\s*(╹▀|┃.*\besc\b))'
    regex: ['\A\s*┃', '\bdismiss\b', '\benter\b']

  # Whatever its words: a numbered list and key hints, where the input box would be.
  - id: menu
    state: blocked
    priority: 100
    visible_blocker: true
    line_regex: ['^\s*┃\s+1\. ']
    regex: ['┃.*\benter\s+(select|confirm|submit).*\n(\s*┃.*\n){0,2}\z']
    not:
      - line_regex: ['^\s*╹▀']

  - id: activity-bar
    state: working
    priority: 60
    region: 'from_last(^\s*╹▀)'
    line_regex: ['^\s*[■⬝]{4}|\besc (again to |to )?interrupt|ctrl\+c to interrupt']

  - id: input-box
    state: idle
    priority: 10
    line_regex: ['^\s*╹▀']
