"""The command `cometune` that pip installs. It stands apart, since `import cometune` is slow."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """Becomes the program, and tells it which interpreter has its package."""
    program = Path(__file__).resolve().parents[1] / "cometune/bin/cometune"
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    environment = os.environ | {"COMETUNE_PYTHON": sys.executable}
    os.execve(program, [str(program), *sys.argv[1:]], environment)
