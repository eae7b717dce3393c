# Kilo Code. Not checked against the real program.
#
# It has opencode's interface: see opencode.yaml.
id: kilo
version: "2026.12.25"
aliases: [kilo-code, kilo code]
processes: [.kilo]

resume:
  conversation: [kilo, --session, "{id}"]
  latest: [kilo, --continue]
  keep_options: [-m, --model, --agent]
reports:
  decides_state: true
  replaces_on: [select, new, resume]
answer:
  question: ['before_last(^\s*┃)', 'after_last(^(?!\s*┃))', unframed]
  choose: ["{n}"]
  interrupt: [Escape, Escape]
prompt:
  # The box's last line names the model.
  region: ['before_last(^\s*╹)', 'before_last(^\s*┃)', 'after_last(^(?!\s*┃))']
  marker: '\s*┃'
  placeholder: '(?s)Ask anything(…|\.\.\.).*'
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

  - id: question
    state: blocked
    priority: 100
    visible_blocker: true
    region: 'from_last(^\s*(╹▀|┃.*\besc\b))'
    regex: ['\A\s*┃', '\bdismiss\b', '\benter\b']

  - id: activity-bar
    state: working
    priority: 60
    region: 'from_last(^\s*╹▀)'
    line_regex: ['^\s*[■⬝]{4}|\besc (again to |to )?interrupt|ctrl\+c to interrupt']

  - id: input-box
    state: idle
    priority: 10
    line_regex: ['^\s*╹▀']
