"""Text for people, through rich: it minds NO_COLOR, pipes, the width and the encoding."""

import re
import sys
from collections.abc import Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..progress import clear_progress

ATTACKER = "red"
DEFENDER = "blue"
"""The colours of the two sides, as on the game's own dice."""

Cell = str | Text

PROSE_WIDTH = 80
_GAP = 2


class Screen(Console):
    """A console on standard output that never reads markup into what it prints."""

    def __init__(self) -> None:
        clear_progress()
        width = None if sys.stdout.isatty() else PROSE_WIDTH
        super().__init__(markup=False, highlight=False, emoji=False, width=width)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError

    @property
    def has_unicode(self) -> bool:
        """Whether block and box characters can be shown."""
        return not self.options.ascii_only

    def say(self, *parts: Cell | tuple[str, str], style: str = "") -> None:
        """A paragraph. A part may be (text, style)."""
        for line in Text.assemble(*parts, style=style).wrap(self, min(self.width, PROSE_WIDTH)):
            line.rstrip()
            self.print(line)

    def note(self, text: str) -> None:
        """Small print, after a blank line."""
        self.line()
        self.say(text, style="dim")

    def table(
        self, heading: Sequence[Cell], rows: Sequence[Sequence[Cell]], align: str = ""
    ) -> None:
        """A table whose first column names its rows. If too wide, it continues below.

        `align` has an "l" or "r" for each column; the default is "lrrr...".
        Without a `heading` there is no heading row.
        """
        columns = list(zip(*([heading] if heading else []), *rows, strict=True))
        widths = [max(map(_width, column)) for column in columns]
        align = (align or "l").ljust(len(columns), "r")
        for number, panel in enumerate(self.panels(widths, _GAP)):
            table = Table(box=None, pad_edge=False, show_header=bool(heading), header_style="bold")
            for column in (0, *panel):
                table.add_column(
                    _text(heading[column]) if heading else "",
                    justify="left" if align[column] == "l" else "right",
                    overflow="fold",
                )
            for row in rows:
                table.add_row(*(_text(row[column]) for column in (0, *panel)))
            with self.capture() as capture:
                self.print(table)
            self.file.write("\n" * bool(number) + re.sub(" +\n", "\n", capture.get()))

    def panels(self, widths: Sequence[int], gap: int) -> list[range]:
        """The columns after the first, in runs that each fit beside the first."""
        panels, start, used = [], 1, widths[0]
        for column in range(1, len(widths)):
            if used + gap + widths[column] > self.width and column > start:
                panels.append(range(start, column))
                start, used = column, widths[0]
            used += gap + widths[column]
        return [*panels, range(start, len(widths))]

    def bar(self, share: float, width: int, style: str) -> Text:
        """A bar that fills `share` of `width` columns."""
        if not self.has_unicode:
            return Text("#" * round(share * width), style)
        whole, eighths = divmod(round(share * width * 8), 8)
        return Text("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), style)


def _width(cell: Cell) -> int:
    return max(map(cell_len, str(cell).split("\n")))


def _text(cell: Cell) -> Text:
    return Text(cell) if isinstance(cell, str) else cell
