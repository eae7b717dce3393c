"""The side of tasks that is git and files. It knows no server, and blocks: call it in a thread."""
