"""A real git repository in a server's HOME."""

import subprocess
from pathlib import Path

_CONFIG = """
[user]
name = Test
email = test@example.invalid
[init]
defaultBranch = main
[protocol "file"]
allow = always
"""


class Checkout:
    """Call it to run git there."""

    def __init__(self, mux, path):
        self.mux, self.path = mux, Path(path)

    @classmethod
    def make(cls, mux, name, files=None, flags=()):
        config = Path(mux.env["HOME"]) / ".gitconfig"
        if not config.exists():
            config.write_text(_CONFIG)
        made = cls(mux, mux.home / name)
        made.path.mkdir(parents=True, exist_ok=True)
        made("init", "--quiet", *flags)
        made.commit(files or {"README": "first\n"})
        return made

    def __call__(self, *words):
        done = subprocess.run(
            ["git", *map(str, words)], cwd=self.path, env=self.mux.env, capture_output=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def write(self, files):
        for name, content in files.items():
            (path := self.path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def read(self, name):
        return (self.path / name).read_text()

    def commit(self, files, message="Change"):
        self.write(files)
        self("add", "--all")
        self("commit", "--quiet", "--allow-empty", "-m", message)
