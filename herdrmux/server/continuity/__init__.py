"""What outlives a server: handoff, crash recovery, snapshots and restoring."""
