# Amp. Not checked against the real program.
#
# A spinner in the title outranks dialog text, which may be old.
id: amp
version: "2026.12.25"
aliases: [amp-local]

rules:
  - id: title-asks
    state: blocked
    priority: 120
    region: osc_title
    contains: [plugin confirmation needed]

  - id: title-spinner
    state: working
    priority: 110
    region: osc_title
    regex: ['^[\x{2801}-\x{28ff}]']

  - id: approval
    state: blocked
    priority: 100
    visible_blocker: true
    region: [bottom_non_empty_lines(16), unframed]
    any:
      - regex: ['(?i)waiting\s+for\s+approval|invoke\s+tool|run\s+this\s+command\?|allow\s+(editing|creating)\s+file:|confirm\s+tool\s+call', '(?im)^\W*(approve|allow|yes|deny)\b']
      - regex: ['(?i)\bapprove\b', '(?i)allow\s+all\s+for\s+this\s+session|deny\s+with\s+feedback']

  - id: footer-works
    state: working
    priority: 60
    region: bottom_non_empty_lines(3)
    any:
      - line_regex: ['(?i)^\s*╰.*\b(thinking|streaming|running tools|waiting)']
      - regex: ['(?i)esc\s+to\s+cancel']

  - id: title-rests
    state: idle
    priority: 10
    region: osc_title
    contains: [' - amp - ']
