"""Running `risk-odds` from tests: in this process for speed, or in its own for realism."""

import io
import json
import os
import shlex
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from unittest import mock

from cli.main import main

ROOT = Path(__file__).parent.parent

PROCESS = [sys.executable, "-m", "cli"]
"""The command as a process of its own. Start it with `environment()`."""


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status in (0, 1), self.err
        return json.loads(self.out, parse_constant=_not_json)

    @property
    def prose(self):
        """The output without its line breaks and padding."""
        return " ".join(self.out.split())


def _not_json(constant):
    raise AssertionError(f"{constant} is not strict JSON")


def run(line, *more, stdin="", encoding="utf-8"):
    """Run the words of `line`, and then `more` unsplit, as if through pipes."""
    data = stdin.encode() if isinstance(stdin, str) else stdin
    source = io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), encoding="utf-8")
    out, err = (io.TextIOWrapper(io.BytesIO(), encoding, write_through=True) for _ in range(2))
    with (
        mock.patch.object(sys, "stdin", source),
        mock.patch.dict(os.environ, environment(), clear=True),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        status = main([*shlex.split(line), *map(str, more)])
    return Result(status, *(stream.buffer.getvalue().decode(encoding) for stream in (out, err)))


def refusal(line, *more, stdin=""):
    """The message of a command that must be refused as bad input."""
    result = run(line, *more, stdin=stdin)
    assert (result.status, result.out) == (2, ""), result
    assert result.err.startswith("Error: ")
    return result.err


def environment(**changes):
    """This process's environment, less whatever would change how output looks."""
    looks = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLORTERM", "COLUMNS", "LINES")
    looks += ("PYTHONUNBUFFERED",)  # which would hide a missing flush
    kept = {name: value for name, value in os.environ.items() if name not in looks}
    usual = {"PYTHONPATH": str(ROOT), "TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"}
    return kept | usual | changes
