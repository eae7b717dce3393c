# Cline. Not checked against the real program.
#
# No sign of a turn is known, so any screen but a dialog is unknown.
id: cline
version: "2026.12.25"
fallback: unknown

rules:
  - id: tool-approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(12), unframed]
    any:
      - regex: ['(?i)let\s+cline\s+use\s+this\s+tool']
      - regex: ['(?i)\[(act|plan)\s+mode\]', '(?i)(execute\s+command|use\s+this\s+tool)\?', '(?i)\byes\b']
