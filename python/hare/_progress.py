"""Shows how long work is going, on standard error."""

import sys
import time
from collections.abc import Callable

Progress = bool | Callable[[str, int, int], object]
"""Whether to show progress, or a function of the stage, the steps done, and the steps in all (0 if unknown)."""

QUIET_SECONDS = 1.0
REDRAW_SECONDS = 0.2
LOG_SECONDS = 10.0


class Meter:
    """One line that is drawn again in a terminal or a notebook, and a line now and then in a log."""

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.redraws = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.next_draw = time.monotonic() + QUIET_SECONDS
        self.width = 0
        self.start("", 0)

    def start(self, stage: str, total: int) -> None:
        self.stage, self.total, self.done, self.status = stage.rstrip(":"), total, 0, ""
        self.started = time.monotonic()

    def advance(self, steps: int) -> None:
        self.done = min(self.done + steps, self.total) if self.total else self.done + steps
        if callable(self.progress):
            self.progress(self.stage, self.done, self.total)
        elif self.progress and time.monotonic() >= self.next_draw:
            self.draw()

    def note(self, note: str) -> None:
        if self.progress is True:
            self.clear()
            print(note, file=sys.stderr)

    def line(self) -> str:
        if not self.total:
            return f"{self.stage}: {self.done:,}"
        left = (time.monotonic() - self.started) * (self.total - self.done) / max(self.done, 1)
        return f"{self.stage}: {self.done / self.total:.0%}, up to {left:.0f} s left. {self.status}".rstrip()

    def draw(self) -> None:
        line = self.line()
        if self.redraws:
            print("\r" + line.ljust(self.width), end="", file=sys.stderr, flush=True)
            self.width = len(line)
        else:
            print(line, file=sys.stderr)
        self.next_draw = time.monotonic() + (REDRAW_SECONDS if self.redraws else LOG_SECONDS)

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)
            self.width = 0
