# Muse Code. Not checked against the real program.
#
# Its title spins while it waits, and a dialog is known only by two of its phrases together.
id: muse
version: "2026.12.25"
aliases: [muse-code, muse-cli]
processes: ["muse-bin-*"]

rules:
  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(16), unframed]
    any:
      - regex: ['(?i)do\s+you\s+trust\s+this\s+workspace\?', '(?i)trust\s+and\s+continue']
      - regex: ['(?i)enter\s+to\s+select', '(?i)tab\s+for\s+an\s+optional\s+note']
      - regex: ['(?i)enter\s+to\s+toggle', '(?i)esc\s+to\s+interrupt']
      - regex: ['(?i)allow\s+this\s+stage\s+once', '(?i)always\s+allow\s+in\s+this\s+workspace']
      - regex: ['(?i)allow\s+once', '(?i)allow\s+for\s+this\s+session']
      - regex: ['(?i)yes,\s+proceed', '(?i)yes,\s+don.t\s+ask\s+again\s+this\s+session']

  - id: menu
    skip_state_update: true
    priority: 90
    region: bottom_non_empty_lines(4)
    regex: ['(?i)esc\s+go\s+back|type\s+filter']

  - id: title-spinner
    state: working
    priority: 70
    region: osc_title
    regex: ['^[\x{2801}-\x{28ff}]']

  - id: activity-line
    state: working
    priority: 60
    region: bottom_non_empty_lines(16)
    regex: ['(?m)^\s*◆\s+.*\n?.*esc\s+to\s+interrupt\)']

  - id: input-line
    state: idle
    priority: 10
    region: bottom_non_empty_lines(6)
    line_regex: ['^\s*[❯⟩]']
