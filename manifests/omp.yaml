# Oh My Pi. Checked against 18.2.3.
#
# Its input line starts with ╰─, below a status line that starts with π, or with a spinner in a
# turn. A dialog is a frame in their place that ends in key hints.
id: omp
version: "2026.12.29"
packages: ["@oh-my-pi/pi-coding-agent/dist/cli"]
fallback: unknown

resume:
  conversation: [omp, "--resume={id}"]
  latest: [omp, --continue]
  keep_options: [--provider, --model, --thinking]
reports:
  decides_state: true
  replaces_on: [startup, new, resume, fork]
  uses_path: true
answer:
  question: ['from_last(^╭)', 'before_last((?i)esc cancel)', unframed]
  field: 'Custom answer'
prompt:
  region: 'from_last(^╰─( |$))'
  marker: '╰─( |$)'
  quit: /exit
transcript:
  reader: pi
  folder: [~/.omp/agent]
  files: ["sessions/*/*_{id}.jsonl"]
hook:
  folder: [~/.omp/agent]
  path: "{path}"
  start: resume
  events:
    - {event: session_start, state: idle}
    - {event: session_switch, state: idle}
    - {event: agent_end, state: idle}
    - {event: agent_start, state: working}
    - {event: tool_approval_resolved, state: working}
    - {event: tool_approval_requested, state: blocked}
    - {event: tool_execution_start, state: blocked}
    - {event: tool_execution_end, state: working}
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

      export default function (omp) {
        const report = (event, { hasUI, sessionManager: sessions }) => {
          if (hasUI) tell(event, { session_id: sessions.getSessionId(), path: sessions.getSessionFile() });
        };
        for (const event of ["session_start", "session_switch", "agent_start", "agent_end",
                             "tool_approval_requested", "tool_approval_resolved"]) {
          omp.on(event, (_, context) => report(event, context));
        }
        for (const event of ["tool_execution_start", "tool_execution_end"]) {
          omp.on(event, ({ toolName }, context) => { if (toolName === "ask") report(event, context); });
        }
      }

rules:
  - id: question
    state: blocked
    priority: 101
    visible_blocker: true
    region: 'from_last(^╭)'
    regex: ['\A╭─ Ask ', '(?i)\n│ enter .*\n╰.*╯\n\z']
    answer:
      question: ['after_last(^╭)', 'before_last(^├)', unframed]

  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: bottom_non_empty_lines(5)
    regex: ['(?i)│.*\benter\b(?s:.*)\besc\b(?s:.*)╯\n\z']

  - id: spinner
    state: working
    priority: 60
    region: &status ['before_last(^╰─( |$))', bottom_lines(1)]
    regex: ['\A ?[\x{2801}-\x{28ff}] ']

  - id: input-line
    state: idle
    priority: 10
    region: *status
    regex: ['\A ?π ']

  # Its status line can be restyled, so the title is read too.
  - id: title-asks
    state: blocked
    priority: 90
    region: osc_title
    regex: ['^π ! ']

  - id: title-works
    state: working
    priority: 50
    region: osc_title
    regex: ['^π [\x{2801}-\x{28ff}] ']

  - id: title-rests
    state: idle
    priority: 5
    region: osc_title
    regex: ['^π > ']
