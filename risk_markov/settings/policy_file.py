"""Policy matrices as text: triples or a grid. docs/file-formats.md describes both."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from risk_markov.base.errors import RiskError, quote
from risk_markov.base.files import FilePath, read_settings, shown_path
from risk_markov.game.policies import FACES, Matrix, matrix_from_cells

_Cell = tuple[int, int, int, str]

_SEPARATORS = re.compile(r"->|=>|[\s,;:|=()\[\]{}\"'`*│┃║]+")
_RULED_LINE = re.compile(r"[-+=_~.─━═┼╋╬├┤┌┐└┘┬┴–—]*")
_NUMBER = re.compile(r"[-+]?[0-9]{1,9}(\.0*)?")
_DECIMAL_COMMA = re.compile(r"(?<=[0-9]),0+\b")
_EMPTY_CELLS = {"-", ".", "–", "—", "·", "x", "X"}


@dataclass(frozen=True)
class _Line:
    number: int
    cells: list[int | None]
    """None stands for a cell marked as empty, such as "-"."""


def read_policy(path: FilePath) -> Matrix:
    """The matrix in the file at `path`."""
    text = read_settings(path)
    try:
        return parse_policy(text)
    except RiskError as error:
        raise RiskError(f"Policy file {shown_path(path)}: {error}") from None


def parse_policy(text: str) -> Matrix:
    """The matrix that `text` holds, as triples or as a grid."""
    lines = list(_number_lines(text))
    if not lines:
        raise RiskError("it holds no numbers. Give a 6x6 grid of 1s and 2s, or lines like '6 4 1'.")
    triples = sum(len(line.cells) == 3 for line in lines)
    return matrix_from_cells(_triples(lines) if 2 * triples > len(lines) else _grid(lines))


def format_policy(matrix: Matrix) -> str:
    """`matrix` as a labelled grid that `parse_policy` reads back."""
    rows = (f"{face} | {' '.join(map(str, row))}" for face, row in zip(FACES, matrix, strict=True))
    return "\n".join([f"  | {' '.join(map(str, FACES))}", f"--+{'-' * 12}", *rows, ""])


def _number_lines(text: str) -> Iterator[_Line]:
    """The lines of numbers, without comments, rules, titles, headings and footers."""
    started = False
    stray: RiskError | None = None
    for number, line in enumerate(re.sub(r"\]\s*,\s*\[", "]\v[", text).split("\n"), start=1):
        for row in line.split("#")[0].split("\v"):  # a nested list may stand on one line
            words = _words(row)
            if all(map(_RULED_LINE.fullmatch, words)):
                continue
            if not started and words[1:] in (list("123456"), list("654321")):
                words = words[1:]  # the corner of a heading row
            wrong = [w for w in words if not _NUMBER.fullmatch(w) and w not in _EMPTY_CELLS]
            if wrong:
                error = RiskError(f"line {number}: {quote(wrong[0])} is not 1 or 2. Correct it.")
                if _NUMBER.fullmatch(words[0]) and (started or 2 * len(wrong) < len(words)):
                    raise error
                stray = stray or (error if started else None)
            elif stray:
                raise stray  # text among the rows is a damaged row, not a footer
            else:
                started = True
                yield _Line(number, [None if w in _EMPTY_CELLS else int(float(w)) for w in words])


def _words(row: str) -> list[str]:
    words = [word for word in _SEPARATORS.split(_DECIMAL_COMMA.sub("", row)) if word]
    if re.search(r"[;\t\"]", row) and len(words) > 1:
        return words
    words = [word for word in _SEPARATORS.split(row) if word]
    if len(words) == 1 and re.fullmatch("[12]{2,6}", words[0]):
        return list(words[0])  # a row typed without separators
    # A heading's corner may be several words: "first \ second".
    corner = 0
    while corner < len(words) and not _NUMBER.fullmatch(words[corner]):
        corner += 1
    return words[corner - 1 :] if corner and len(words) - corner == 6 else words


def _triples(lines: list[_Line]) -> Iterator[_Cell]:
    for line in lines:
        numbers = [cell for cell in line.cells if cell is not None]
        if len(numbers) != 3:
            raise RiskError(
                f"line {line.number} has {len(numbers)} numbers. "
                "Give three: two of the attacker's dice, then 1 or 2."
            )
        first, second, dice = numbers
        if first not in FACES or second not in FACES:
            raise RiskError(f"line {line.number}: {first} and {second} must be faces, 1 to 6.")
        yield first, second, dice, f"entry ({first}, {second}) on line {line.number}"


def _grid(lines: list[_Line]) -> Iterator[_Cell]:
    columns = list(FACES)
    heading = [cell for cell in lines[0].cells if cell]
    has_heading = sorted(heading) == columns
    if has_heading:
        columns, lines = heading, lines[1:]
    if len(lines) != len(FACES):
        raise RiskError(
            f"the grid has {len(lines)} rows"
            + (f", from line {lines[0].number} to {lines[-1].number}" if lines else "")
            + ". Give six, one for each face, or 21 lines like '6 4 1'."
        )
    labels = [line.cells[0] or 0 for line in lines]
    # Entries are 1 or 2, so several larger numbers down the first column are labels.
    if sum(label > 2 for label in labels) >= 3:
        if sorted(labels) != list(FACES):
            raise RiskError(f"the rows are labelled {labels}. Label them 1 to 6, once each.")
        faces, rows = labels, [line.cells[1:] for line in lines]
        columns = columns if has_heading else labels
    else:
        faces, rows = columns, [line.cells for line in lines]
    for line, face, row in zip(lines, faces, _square(rows, lines), strict=True):
        for column, dice in zip(columns, row, strict=True):
            if dice:  # a triangle may be filled out with zeros
                yield face, column, dice, f"entry ({face}, {column}) on line {line.number}"
            elif dice == 0 and not _zero_triangle(rows):
                yield face, column, 0, f"entry ({face}, {column}) on line {line.number}"


def _square(rows: list[list[int | None]], lines: list[_Line]) -> list[list[int | None]]:
    """`rows` padded to six cells each, if they make a square or a triangle."""
    lengths = [len(row) for row in rows]
    shapes = ([6] * 6, [1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1])
    shape = max(shapes, key=lambda shape: sum(map(int.__eq__, shape, lengths)))
    for line, length, expected in zip(lines, lengths, shape, strict=True):
        if length != expected:
            raise RiskError(
                f"line {line.number} has {length} entries where {expected} are expected. "
                "Give the whole grid, or one whole triangle."
            )
    blanks: list[int | None] = [None] * 6
    return [(blanks + row)[-6:] if shape is shapes[2] else (row + blanks)[:6] for row in rows]


def _zero_triangle(rows: list[list[int | None]]) -> bool:
    zeros = {(i, j) for i, row in enumerate(rows) for j, cell in enumerate(row) if cell == 0}
    above = {(i, j) for i in range(6) for j in range(i + 1, 6)}
    return zeros in (above, {(j, i) for i, j in above})
