"""Giving a private server an installation of its own, to put plugins or faults in."""

import re
import site
import sys
from pathlib import Path

_LAUNCHER = Path(__file__).parents[2] / "bin/herdrmux"


def own_packages(mux):
    """A site-packages folder that only this server reads. Call it before the server starts."""
    root = mux.home / "installation"
    packages = root / "lib/python{}.{}/site-packages".format(*sys.version_info)
    if not root.exists():
        packages.mkdir(parents=True)
        (root / "bin").mkdir()
        (root / "bin/python").symlink_to(python := Path(sys.executable).resolve())
        (root / "pyvenv.cfg").write_text(
            f"home = {python.parent}\ninclude-system-site-packages = false\n"
        )
        borrowed = (f"import site; site.addsitedir({each!r})" for each in site.getsitepackages())
        (packages / "borrowed.pth").write_text("\n".join(borrowed))
        launcher = root / "bin/herdrmux"
        launcher.write_text(re.sub("#!.*", f"#!{root}/bin/python", _LAUNCHER.read_text()))
        launcher.chmod(0o755)
        mux.argv[0] = mux.executable = str(launcher)
        mux.env["PATH"] = f"{launcher.parent}:{mux.env['PATH']}"
    return packages


def inject(mux, code):
    """Each of our processes that starts from now on runs this first."""
    packages = own_packages(mux)
    (packages / "injected.py").write_text(code)
    (packages / "injected.pth").write_text("import injected")
