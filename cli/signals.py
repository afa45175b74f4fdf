"""Leaving the terminal as it was found, even when the process is told to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Make signals that would end the process unwind it, so that the terminal is restored."""

    def leave(number: int, _frame: object) -> NoReturn:
        raise SystemExit(128 + number)

    with ExitStack() as handlers:
        if threading.current_thread() is threading.main_thread():
            for name in ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK"):
                number = getattr(signal, name, None)
                if number and signal.getsignal(number) == signal.SIG_DFL:
                    handlers.callback(signal.signal, number, signal.signal(number, leave))
        yield
