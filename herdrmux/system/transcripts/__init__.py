"""Finding and reading the transcripts of running agents. All of it blocks, and none writes."""
