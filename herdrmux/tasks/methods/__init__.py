"""The API's methods for tasks. Each takes `cwd`, a directory in the repository.

One that is given no `name` means the task whose worktree `cwd` is in.
"""

from herdrmux.tasks.methods import finishing, reviewing, starting  # noqa: F401
