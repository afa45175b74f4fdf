"""A path, an open file or rows in memory, opened as a table."""

import codecs
import io
import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import chain
from typing import IO, Any, TypeAlias

from risk_markov.base import progress
from risk_markov.base.errors import RiskError, quote
from risk_markov.base.files import FilePath, file_error, guess_encoding
from risk_markov.verification.reading.records import json_table, table_of_records
from risk_markov.verification.reading.table import Table
from risk_markov.verification.reading.text import text_table

Source: TypeAlias = FilePath | IO[bytes] | IO[str] | Iterable[Mapping[str, Any]]

_BLOCK = 1 << 18
_JSON = re.compile(r"(?:\s|(?:```|//|#).*)*+(?:\{|\[\s*[\[\]{])")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@contextmanager
def open_table(source: Source, is_known: Callable[[str], bool]) -> Iterator[Table]:
    """The table in `source`. `is_known` tells the headings that have a role."""
    with ExitStack() as stack:
        if isinstance(source, str | os.PathLike):
            try:
                source = stack.enter_context(open(source, "rb"))
            except (OSError, ValueError) as error:
                raise file_error("read", str(source), error) from None
        if hasattr(source, "read"):
            blocks = _blocks(source)
            start = next(blocks, "")
            text = chain([start], blocks)
            yield (json_table if _JSON.match(start) else text_table)(text, is_known)
        elif isinstance(source, Iterable) and not isinstance(source, bytes):
            records = [source] if isinstance(source, Mapping) else source
            yield table_of_records(enumerate(records, start=1), is_known, "rows", "row")
        else:
            raise RiskError(
                f"The data must be a path, an open file or rows as mappings, not {quote(source)}."
            )


def _blocks(file: Any) -> Iterator[str]:
    """The text of a file, a block at a time, with every line end made a newline."""
    size, done, decoder = _size(file), 0, None
    while True:
        try:
            block = file.read(_BLOCK)
        except (OSError, ValueError) as error:
            raise file_error("read", str(getattr(file, "name", "the file")), error) from None
        if decoder is None:
            encoding = guess_encoding(block) if isinstance(block, bytes) else None
            inner = codecs.getincrementaldecoder(encoding)("replace") if encoding else None
            decoder = io.IncrementalNewlineDecoder(inner, translate=True)
        text = decoder.decode(block, final=not block)
        if "\0" in text:
            raise RiskError("The data are not text. Save them as CSV or JSON.")
        yield _COLOUR.sub("", text.replace("\ufeff", "").replace("\x1a", ""))
        if not block:
            return
        done += len(block)
        progress.report("Reading", done, size)


def _size(file: Any) -> int | None:
    try:
        status = os.fstat(file.fileno())
    except (AttributeError, OSError, ValueError):
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None
