# pi. Checked against 1.10.0.
#
# Its editor lies between two rules that start at the left edge; replies are indented by a column.
# The upper rule carries the spinner. A dialog, pi's own or an extension's, takes the editor's
# place and ends in a line of key hints.
id: pi
version: "2026.12.25"
packages: ["@earendil-works/pi-coding-agent/dist/cli", "@earendil-works/pi-coding-agent/dist/bundle/cli",
           "@mariozechner/pi-coding-agent/dist/cli"]

wants_options:
  extended-keys: ["on", always]
  extended-keys-format: [csi-u]
resume:
  conversation: [pi, --session, "{id}"]
  latest: [pi, --continue]
  fork: [pi, --fork, "{path}"]
  drop_switches: [-c, -r, --resume]
  drop_options: [--session-id]
  unrepeatable: [--no-session]
  keep_switches: [--no-tools, -nt, --no-builtin-tools, -nbt, --no-extensions, -ne, --no-mcp,
                  --no-skills, -ns, --no-prompt-templates, -np, --no-context-files, -nc,
                  --no-themes, --approve, -a, --no-approve, -na, --offline, --verbose]
  keep_options: [--provider, --model, --models, --api-key, --thinking, --tools, -t, --exclude-tools,
                 -xt, -e, --extension, --skill, --prompt-template, --theme, --use-theme, --tui-mode,
                 --session-dir, --agent-dir, -n, --name, --system-prompt, --append-system-prompt]
  variables: ["ANTHROPIC_*", "OPENAI_*", AWS_PROFILE, AWS_REGION]
reports:
  decides_state: true
  replaces_on: [new, resume, fork]
  uses_path: true
answer:
  question: &editor ['before_last(^──)', 'after_last(^──)']
  field: '(?m)^ ───'
prompt:
  region: *editor
  quit: /quit
transcript:
  reader: pi
  folder: [$PI_CODING_AGENT_DIR, ~/.pi/agent]
  files: ["$PI_CODING_AGENT_SESSION_DIR/*_{id}.jsonl", "sessions/*/*_{id}.jsonl"]
hook:
  folder: [$PI_CODING_AGENT_DIR, ~/.pi/agent]
  events: [{event: session, start: resume, path: "{path}"}]
  files:
    extensions/herdrmux.ts: |
      import { execFile } from "node:child_process";

      let queue = Promise.resolve();
      function tell(event, fields) {
        if (!process.env.TMUX) return;
        queue = queue.then(() => new Promise((done) => {
          const { stdin } = execFile("sh", [{script}, event], { timeout: 10000 }, done);
          stdin.on("error", done).end(JSON.stringify(fields));
        })).catch(() => {});
      }

      export default function (pi) {
        pi.on("session_start", (_, { hasUI, sessionManager: sessions }) => {
          if (!hasUI) return;
          tell("session", { session_id: sessions.getSessionId(), path: sessions.getSessionFile() });
        });
      }

rules:
  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: *editor
    any:
      - regex: ['(?im)^ (↑↓ |enter\s)(?s:.{0,120})\besc(ape)?\b(?s:.{0,24})\bcancel\s*\z']
      - regex: ['\A\s', '(?m)^ ?[→>] \S', '(?im)^ (.*\W)?enter\s+(to\s+)?(select|confirm|submit)(?s:.{0,60})\z']

  - id: spinner-on-the-rule
    state: working
    priority: 60
    region: ['before_last(^──)', 'from_last(^──)']
    regex: ['\A──+ [\x{2801}-\x{28ff}] ']

  - id: spinner-above-the-editor
    state: working
    priority: 60
    region: ['before_last(^──)', 'before_last(^──)', bottom_non_empty_lines(2)]
    line_regex: ['^ ?[\x{2801}-\x{28ff}] (Working|Retrying|Compacting)']

  - id: editor
    state: idle
    priority: 10
    line_regex: ['^───']
