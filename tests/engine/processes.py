"""Code run in a Python of its own."""

import os
import subprocess
import sys
from pathlib import Path

import mdswidget

PACKAGE = Path(mdswidget.__file__).parent


def output_of(code, *, folder=PACKAGE.parent, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code],
        cwd=folder,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
