"""The distribution of a battle's endings."""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from risk_markov.base.errors import RiskError, quote
from risk_markov.planning.path_odds import PathOdds
from risk_markov.plots import style
from risk_markov.results.distribution import Distribution
from risk_markov.results.odds import Odds
from risk_markov.results.phrases import percent

_TAIL = 1e-4
"""This much of the whole may be left out at each end of a side."""

_MOST_BARS = 120


class _Side(NamedTuple):
    name: str
    chance: float
    left: Distribution[Any]

    @property
    def shown(self) -> range:
        tail = min(_TAIL / self.chance, 0.25)
        return range(self.left.quantile(tail), self.left.quantile(1 - tail) + 1)


def plot_endings(odds: Odds[Any], *, note: str = "") -> Figure:
    """The chance of each ending: the defender's wins to the left, the attacker's to the right.

    A side too unlikely to see is left out. `note` goes under the title.
    """
    if not isinstance(odds, Odds):
        raise RiskError(f"plot_endings draws the result of solve, not {quote(odds)}.")
    sides = [
        _Side(name, float(chance), left)
        for name, chance, left in (
            ("defender", odds.loss, odds.defenders_left_if_loss),
            ("attacker", odds.win, odds.attackers_left_if_win),
        )
        if left and chance > 10 * _TAIL
    ]
    certain = -math.inf in (odds.log10_win, odds.log10_loss)
    path = isinstance(odds, PathOdds) and len(odds.territories) > 1
    figure = style.new_figure(
        f"{odds.attackers:,} v {odds.defenders:,}{' along a path' * path}: "
        f"the attacker conquers {percent(odds.win, certain=certain)} of the time",
        note,
    )
    spans = [len(side.shown) for side in sides]
    width = _bar_width(sum(spans))
    # Each panel is as wide as its counts, so that areas compare; but a narrow one needs its label.
    spans = [max(span + width, sum(spans) / 3, 3) for span in spans]
    panels = figure.subplots(1, len(sides), sharey=True, squeeze=False, width_ratios=spans)[0]
    y_label = "Chance" if width == 1 else f"Chance per {width:,} armies"
    for axes, side, span in zip(panels, sides, spans, strict=True):
        firsts = np.arange(side.shown.start, side.shown.stop, width)
        armies, chances = map(np.array, zip(*side.left.probabilities.items(), strict=True))
        edges = np.append(firsts, firsts[-1] + width) - 0.5
        heights, _ = np.histogram(armies, edges, weights=chances.astype(float) * side.chance)
        colour = style.ATTACKER if side.name == "attacker" else style.DEFENDER
        axes.bar(firsts + (width - 1) / 2, heights, 0.85 * width, color=colour, linewidth=0)
        style.style_axes(axes, f"{side.name.title()}s left", y_label * (side is sides[0]))
        axes.set_title(
            f"The {side.name} wins {percent(side.chance, certain=certain)}\n"
            f"with {float(side.left.mean):,.1f} left on average",
            size=10,
            color=style.INK,
        )
        style.count_ticks(axes.xaxis, max(2, round(7 * span / sum(spans))))
        style.percent_ticks(axes.yaxis)
        low = edges[0] - width * 0.1
        # With both sides shown, the closest endings meet in the middle.
        mirrored = side.name == "defender" and len(sides) == 2
        axes.set_xlim((low + span, low) if mirrored else (low, low + span))
    return figure


def _bar_width(counts: int) -> int:
    """Even, if more than 1: rounds often remove two armies, and odd widths would beat with that."""
    widths = (digit * 10**power for power in range(7) for digit in (1, 2, 4))
    return next(width for width in widths if counts <= _MOST_BARS * width)
