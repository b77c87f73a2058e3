"""Compiled work on a thread of its own, since Python handles Ctrl-C only while it runs Python."""

import atexit
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Generic, TypeVar

POLL_SECONDS = 0.05

Result = TypeVar("Result")


class StoppableJob(Generic[Result]):
    """`ask_to_stop` must make the running `work` end soon."""

    def __init__(self, work: Callable[[], Result], ask_to_stop: Callable[[], None]) -> None:
        self._work = work
        self._ask_to_stop = ask_to_stop
        self._outcome: Future[Result] = Future()

    def start(self) -> None:
        # If a daemon thread started it, the interpreter may end before `stop` is reached.
        atexit.register(self.stop)
        threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        if self._outcome.set_running_or_notify_cancel():
            try:
                self._outcome.set_result(self._work())
            except BaseException as error:
                self._outcome.set_exception(error)

    def wait(self) -> bool:
        """Waits for a moment, and tells whether the work has ended."""
        return bool(wait([self._outcome], POLL_SECONDS).done)

    def stop(self) -> None:
        """Returns only when the work has ended or will never start, even after a second Ctrl-C."""
        while not (self._outcome.cancel() or self._outcome.done()):
            with suppress(KeyboardInterrupt):
                self._ask_to_stop()
                self.wait()
        atexit.unregister(self.stop)

    def result(self) -> Result:
        return self._outcome.result()
