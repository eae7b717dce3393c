# Oh My Pi. Not checked against the real program.
#
# Nothing is known of its screen: only its hook tells its state.
id: omp
version: "2026.12.25"
fallback: unknown

resume:
  conversation: [omp, "--resume={id}"]
  latest: [omp, --continue]
  keep_options: [--provider, --model, --thinking]
reports:
  decides_state: true
  replaces_on: [startup, new, resume, fork]
  uses_path: true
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
