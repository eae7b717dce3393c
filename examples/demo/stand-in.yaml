# The stand-in agent of `herdrmux demo`. It reports its state with OSC 7501.
id: stand-in
packages: [herdrmux/cli/demo/agent]

answer:
  question: [after_last_horizontal_rule]
prompt:
  region: prompt_box_body
  marker: '❯\s?'
  quit: /exit

rules:
  - id: dialog
    state: blocked
    priority: 100
    visible_blocker: true
    region: after_last_horizontal_rule
    line_regex: ['^ ❯ [0-9]\. ']

  - id: prompt-box
    state: idle
    region: prompt_box_body
    line_regex: ['^❯']
