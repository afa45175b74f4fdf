"""The look that all pictures share. It is set on each figure, never on matplotlib itself.

The colours are Okabe and Ito's, which the colour-blind can tell apart. Even so,
no picture relies on colour alone: position, hatching or dashes say the same.
"""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

ATTACKER = "#D55E00"
DEFENDER = "#0072B2"
INK = "#222222"
MUTED = "#666666"
GRID = "#E4E4E4"
SERIES = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000", "#56B4E9")

LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
"""Keywords for any text that may hold a user's words, such as a file named $x$.txt."""

_MARGIN = 0.15
_LINE = 0.17
"""Inches."""
_LETTERS_PER_INCH = 13


def new_figure(title: str, subtitle: str, size: tuple[float, float] = (8.0, 4.8)) -> Figure:
    """An empty figure of `size` inches. The title gives the answer, the subtitle its terms."""
    width, height = size
    lines = textwrap.wrap(subtitle, int(width * _LETTERS_PER_INCH), max_lines=3, placeholder="...")
    figure = Figure(figsize=size, facecolor="white")
    left, below_title = _MARGIN / width, _MARGIN + 0.3
    figure.text(
        left, 1 - _MARGIN / height, title, size=13, weight="bold", color=INK, va="top", **LITERAL
    )
    figure.text(
        left, 1 - below_title / height, "\n".join(lines), size=9.5, color=MUTED, va="top", **LITERAL
    )
    room = 1 - (below_title + _LINE * len(lines)) / height
    figure.set_layout_engine("constrained", rect=(0, 0, 1, room), w_pad=_MARGIN, h_pad=0.1)
    return figure


def style_axes(axes: Axes, x_label: str, y_label: str) -> Axes:
    """Label `axes`, and leave it only a baseline and a faint grid."""
    axes.set_xlabel(x_label, color=INK, **LITERAL)
    axes.set_ylabel(y_label, color=INK, **LITERAL)
    axes.set_facecolor("white")
    for side, spine in axes.spines.items():
        spine.set(visible=side == "bottom", color=MUTED)
    axes.tick_params(color=MUTED, labelcolor=INK, labelsize=9)
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="y", color=GRID)
    axes.set_axisbelow(True)
    return axes


def count_ticks(axis: Axis, most: int = 8) -> None:
    """Mark `axis` in whole numbers, with thousands separators."""
    axis.set_major_locator(MaxNLocator(most, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))


def percent_ticks(axis: Axis) -> None:
    """Mark an `axis` of chances in percent."""
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda chance, _: f"{100 * chance:g}%")


def add_legend(axes: Axes, handles: Sequence[Artist], labels: Sequence[str], **where: Any) -> None:
    """A legend whose labels stay text. matplotlib would drop one that starts with "_"."""
    legend = axes.legend(handles, ["-"] * len(labels), frameon=False, fontsize=9, **where)
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set(text=label, color=INK, **LITERAL)
