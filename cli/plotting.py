"""`--plot FILE`: everything is checked before any work, and the file is written whole.

A command calls `save_plot` before it prints, so that a failure leaves no output.
"""

import os
import warnings
from importlib.util import find_spec
from typing import TYPE_CHECKING

import click

from risk_markov.base.errors import RiskError
from risk_markov.base.files import shown_path, write_whole
from risk_markov.plots import INSTALL_HINT

from .options import Decorator

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# Each format, with the metadata that would make two runs differ left out.
_FORMATS: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}
_DOTS_PER_INCH = 130


def plot_option(what: str) -> Decorator:
    """`--plot`, passed as `plot: str | None`. `what` is drawn, such as "a heat map"."""
    return click.option(
        "--plot",
        type=click.Path(readable=False),
        metavar="FILE",
        callback=_check,
        help=f"Draw {what} in a .png, .svg or .pdf file.",
    )


def save_plot(figure: "Figure", path: str) -> None:
    """Write `figure` in the format that `path` names."""
    from matplotlib import rc_context

    kind = _format_of(path)
    with (
        write_whole(path) as file,
        rc_context({"svg.hashsalt": "risk-odds"}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a file name in another script
        figure.savefig(file, format=kind, dpi=_DOTS_PER_INCH, metadata=_FORMATS[kind])


def _format_of(path: str) -> str:
    return os.path.splitext(path)[1][1:].lower()


def _check(context: click.Context, _option: click.Parameter, path: str | None) -> str | None:
    if path is None or context.resilient_parsing:
        return path
    if problem := _problem_with(path):
        raise RiskError(f"Cannot write the plot '{shown_path(path)}': {problem}")
    if not find_spec("matplotlib"):
        raise RiskError(INSTALL_HINT)
    return path


def _problem_with(path: str) -> str | None:
    folder = os.path.dirname(path) or os.curdir
    if _format_of(path) not in _FORMATS:
        return "its format is unknown. End the name with .png, .svg or .pdf."
    if os.path.isdir(path):
        return "it is a folder. Choose another name."
    if not os.path.isdir(folder):
        return f"there is no folder '{shown_path(folder)}'. Make it first."
    if not os.access(folder, os.W_OK):
        return "its folder is read-only. Choose another."
    return None
