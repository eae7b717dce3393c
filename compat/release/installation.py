"""herdrmux as a user has it: a wheel, installed in an environment of its own."""

import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


class Installation:
    def __init__(self, folder, commit):
        source, self.prefix = Path(folder, "source"), Path(folder, "environment")
        self.python, self.launcher = (
            str(self.prefix / "bin" / name) for name in ("python", "herdrmux")
        )
        source.mkdir()
        archive = subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT)
        subprocess.run(["tar", "-x"], input=archive, cwd=source, check=True)
        subprocess.run(["uv", "venv", "-q", "-p", sys.executable, self.prefix], check=True)
        self.install(source)
        (self.packages,) = self.prefix.glob("lib/*/site-packages")

    def install(self, source):
        """Over what is there, as a package manager's upgrade does."""
        flags = "-q", "-p", self.python, "--reinstall-package", "herdrmux"
        subprocess.run(["uv", "pip", "install", *flags, source], check=True)
