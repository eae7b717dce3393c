"""What tmux 3.6a did, kept as text. Each runner lies beside its cases."""
