"""How long computations say how far they are, without the library printing anything."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, float, float | None], None]
"""Hears (task, done, total). The total is None when it is unknown."""

_listener: ContextVar[Listener | None] = ContextVar("progress", default=None)


def report(task: str, done: float, total: float | None) -> None:
    """Tell the listener of this thread, if there is one."""
    if listener := _listener.get():
        listener(task, done, total)


@contextmanager
def listening(listener: Listener | None) -> Iterator[None]:
    """Send the reports made inside the block to `listener`; None silences them."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
