#!/bin/sh
# Starts four agents, prompts each, approves what they ask, and prints their replies.
#
#     examples/four_agents.sh [PROMPT [AGENT...]]
#
# Run it in a herdrmux pane, in a directory that the agents trust. It approves whatever they ask.
set -eu
prompt=${1:-"Run this project's tests, and say in one line how it went"}
[ $# -gt 1 ] && shift || set -- claude codex gemini qwen

for agent; do
  herdr agent start "$agent" --kind "$agent" --timeout 2m >/dev/null
done

work() {
  reply=$(herdr agent prompt "$1" "$prompt" --wait --timeout 10m)
  while echo "$reply" | grep -q '"agent_status":"blocked"'; do
    echo "approving for $1"
    herdr agent answer "$1" --approve >/dev/null
    reply=$(herdr agent wait "$1" --timeout 10m)
  done
}

jobs=
for agent; do
  work "$agent" &
  jobs="$jobs $!"
done
for job in $jobs; do wait "$job"; done

for agent; do
  echo "== $agent"
  herdr agent read "$agent" | grep . | tail -n 20
done
