"""Finding the control sequences in a program's output, and what each one means."""
