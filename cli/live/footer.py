"""Lines that stay at the foot of the terminal while others scroll by above them.

rich's Live erases and then draws, which flickers. This writes over what is there.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

_CLEAR_REST = Control((ControlType.ERASE_IN_LINE, 0))


class Footer:
    """Between drawings the cursor rests on the line below the footer."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._height = 0

    def draw(self, above: Sequence[Text], footer: Sequence[Text]) -> None:
        """Add the lines `above` for good, and replace the footer with lines that fit the width."""
        console = self._console
        footer = footer[: console.height - 1]  # the cursor cannot climb above the screen
        stale = max(0, self._height - len(above) - len(footer))
        with console:  # one write
            console.control(Control.move(y=-self._height))
            for line in (*above, *footer, *[Text()] * stale):
                console.print(line, end="", soft_wrap=True)
                console.control(_CLEAR_REST)
                console.line()
            console.control(Control.move(y=-stale))
        self._height = len(footer)


@contextmanager
def footer_of(console: Console) -> Iterator[Footer]:
    """A footer, with the cursor hidden for as long as the block lasts."""
    try:
        console.show_cursor(False)
        yield Footer(console)
    finally:
        console.show_cursor(True)
