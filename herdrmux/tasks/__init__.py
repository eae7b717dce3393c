"""Tasks: a branch, its worktree, a workspace and an agent, from a prompt to a merge."""
