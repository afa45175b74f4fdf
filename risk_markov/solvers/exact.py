"""A chain solved in whole numbers.

Each chance is carried as an integer over a denominator that depends only on the
number of armies removed so far. The sweep then needs no division and no gcd.
"""

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np

from risk_markov.base.progress import report
from risk_markov.chain.endings import Endings, Solution
from risk_markov.chain.model import Model
from risk_markov.rounds.matchup import Step


def solve_chain_exactly(model: Model, fighters: int, defenders: int) -> tuple[Solution, int]:
    """Integer weights for the endings of a battle, and their common denominator."""
    base = _base(model.denominators())
    total = fighters + defenders
    _check_work(model, fighters * defenders, total * math.log2(base))

    ring = model.reach + 1
    arriving = np.zeros((ring, fighters + 1), dtype=object)
    arriving[total % ring, fighters] = 1
    wins = np.zeros((fighters + 1, 1), dtype=object)
    losses = np.zeros((model.min_dice, defenders), dtype=object)
    remaining = base**total
    denominator = remaining
    for armies in range(total, -1, -1):
        report("Working in fractions", total - armies, total)
        mass = arriving[armies % ring]
        if armies <= fighters:
            wins[armies, 0] = mass[armies] * remaining
        for left in range(max(0, armies - defenders), min(model.min_dice, armies)):
            losses[left, armies - left - 1] = mass[left] * remaining
        for kind, segment in model.segments(armies, model.diagonal(armies, (fighters, defenders))):
            if not mass[segment.start : segment.stop].any():
                continue
            for law, run in model.law_runs(kind, armies, segment):
                for (i, j), chance in law.items():
                    flow = mass[run.start : run.stop] * _scaled(chance, base ** (i + j))
                    arriving[(armies - i - j) % ring, run.start - i : run.stop - i] += flow
        mass.fill(0)
        remaining //= base
    return Solution(Endings(wins, (0, 0)), Endings(losses, (0, 1))), denominator


def _scaled(chance: Fraction, scale: int) -> int:
    return chance.numerator * (scale // chance.denominator)


def _base(denominators: Mapping[Step, int]) -> int:
    base = 1
    for (i, j), denominator in denominators.items():
        while base ** (i + j) % denominator:
            rest = denominator // math.gcd(denominator, base ** (i + j))
            base *= next(p for p in range(2, rest + 1) if rest % p == 0)
    return base


def _check_work(model: Model, states: int, bits: float) -> None:
    pass
