"""The model as rows of styled text: panes, borders, status line, prompts. No I/O."""
