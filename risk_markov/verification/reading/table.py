"""What every format is read into: a heading, and rows of text that come as they are read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from risk_markov.base.errors import RiskError

SAMPLED_ROWS = 1_000
"""The rows that are looked at to settle what a column holds."""

WRITE_A_TABLE = (
    "Write a table with a heading row, such as the line attackers,defenders,trials,wins and "
    "then lines like 10,10,1000,480."
)

Row = tuple[int, Sequence[str]]
"""(its line, a cell for each heading)"""


class CellError(RiskError):
    """A cell or a row that cannot be read. Whoever knows its line adds that."""


@dataclass
class Table:
    """`rows` can be gone through once. `notes` grows as they are."""

    format: str
    heading: list[str]
    rows: Iterator[Row]
    notes: list[str] = field(default_factory=list)
    place: str = "line"

    def sample(self) -> list[Sequence[str]]:
        """The cells of the first rows, which `rows` will still yield."""
        first = list(islice(self.rows, SAMPLED_ROWS))
        self.rows = chain(first, self.rows)
        return [cells for _, cells in first]

    def error(self, line: int, problem: object) -> RiskError:
        """The error for a row that cannot be read."""
        return RiskError(f"{self.place.title()} {line}: {problem}")
