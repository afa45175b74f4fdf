"""JSON and CSV on standard output."""

import csv
import io
import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from risk_markov.base.errors import printable

from ..progress import clear_progress

_FORMULA_STARTS = ("=", "+", "-", "@")


def to_json(value: object, indent: int | None = None) -> str:
    """Strict JSON at full precision, with fractions as "p/q"."""
    return json.dumps(value, indent=indent, allow_nan=False, default=fraction_text)


def print_json(value: object) -> None:
    """One JSON document."""
    text = to_json(value, indent=2)
    clear_progress()
    sys.stdout.write(text + "\n")


def print_csv(heading: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """A heading, then each row as it comes."""
    clear_progress()
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(map(_cell, heading))
    writer.writerows(map(_cell, row) for row in rows)


def csv_line(row: Sequence[object]) -> str:
    """One row as `print_csv` would write it."""
    line = io.StringIO()
    csv.writer(line, lineterminator="\n").writerow(map(_cell, row))
    return line.getvalue()


def print_records(records: Sequence[Mapping[str, Any]]) -> None:
    """Flat JSON objects with the same keys, as CSV."""
    print_csv(list(records[0]), (list(record.values()) for record in records))


def fraction_text(value: Fraction) -> str:
    """ "p/q", even for a whole number, so that programs meet one form only."""
    return f"{value.numerator}/{value.denominator}"


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run a file named "=cmd" as a formula.
        return printable(f"'{value}" if value.startswith(_FORMULA_STARTS) else value)
    if isinstance(value, bool):
        return str(value).lower()
    return fraction_text(value) if isinstance(value, Fraction) else value
