"""Shows how far a long step is, in a terminal or a notebook."""

import sys
import time

WIDTH = 24
# Shorter solves show nothing.
DELAY_SECONDS = 0.5


def has_audience() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class ProgressLine:
    """One line of standard error, drawn over after a carriage return."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._length = 0

    def __call__(self, step: str, fraction: float) -> None:
        if time.monotonic() - self._start >= DELAY_SECONDS:
            self._draw(f"{step} [{'=' * int(WIDTH * fraction):<{WIDTH}}] {fraction:4.0%}")

    def wipe(self) -> None:
        if self._length:
            self._draw("")

    def _draw(self, line: str) -> None:
        # A notebook does not know the terminal's code for clearing a line.
        print(f"\r{line:<{self._length}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._length = len(line)
