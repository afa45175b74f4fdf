"""Records whose values stand behind their names: a list in YAML, or lines of `name=value`."""

import re
from collections.abc import Sequence
from itertools import takewhile

from risk_markov.verification.reading.given import Given
from risk_markov.verification.reading.words import ARMIES, DICE, role_of

_FIELD = re.compile(
    r"([a-z]\w*)(?:: +| ?= ?)['\"]?(\[[^][]*\]|(?<=name: )[a-zA-Z ]++$|[\w.+%/-]+)['\"]?"
)
_FIELDS = re.compile(rf" *(?:- +)?(?:{_FIELD.pattern}(?:[,;]?\s+|$))++")
_SHARES = ("count", "proportion", "probability")


def fields_in(text: str) -> list[tuple[str, str]]:
    """The names and values in a line, if it holds nothing else."""
    return _FIELD.findall(text) if _FIELDS.fullmatch(text) else []


def record_at(texts: Sequence[str], given: Given) -> tuple[list[str], int] | None:
    """The names in a record and its number of lines, if two like it start at these lines."""
    lines = [[name for name, _ in fields] for fields in takewhile(bool, map(fields_in, texts))]
    size = next((at for at, names in enumerate(lines) if at and names == lines[0]), 0)
    names = [name for line in lines[:size] for name in line]
    if not size or lines[:size] != lines[size : 2 * size] or len({*names}) < len(names):
        return None
    roles = [
        given.role(name) or role_of(name) or name
        for name in names
        if given.is_known(name) or name in _SHARES
    ]
    # Armies alone, or losses alone, are the lines of a transcript.
    is_placed = len({*roles} & {*ARMIES, *DICE}) > 1 or {*roles} & {*_SHARES}
    return (names, size) if is_placed and len(roles) > 1 and {*roles} - {*ARMIES} else None
