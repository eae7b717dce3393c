"""The model as data: for snapshots, checkpoints and handoffs."""
