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
