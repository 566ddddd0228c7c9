"""Run independent jobs side by side, with progress, and stop them all on Ctrl-C."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from typing import Any

from ..support.progress import Progress

MAX_THREADS = 4  # each holds a reservoir's signals, and more only queue for the interpreter
SWITCH_SECONDS = 1e-4  # or a job would wait 5 ms for the GIL after each short kernel


class Jobs:
    def __init__(self, progress: Progress) -> None:
        self.progress, self.stopped = progress, False
        self.step, self.count, self.done = "", 1, 0.0

    def run[T](
        self, step: str, job: Callable[..., T], arguments: Sequence[Sequence[Any]]
    ) -> list[T]:
        self.step, self.count, self.done = step, len(arguments) or 1, 0
        self.tick()
        usual = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_SECONDS)
        with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
            try:
                return list(pool.map(lambda each: job(*each), arguments))
            except BaseException:
                self.stopped = True
                raise
            finally:
                sys.setswitchinterval(usual)

    def tick(self, share: float = 0) -> None:
        """A job calls this often, with the share of itself that it has just done."""
        if self.stopped:
            raise CancelledError
        self.done += share / self.count
        self.progress(self.step, min(self.done, 1))
