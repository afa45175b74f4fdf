"""Exact odds for battles in the board game Risk.

>>> import risk_markov as rm
>>> round(rm.solve(50, 50, policy="ger").win, 4)
0.4429

The names in `__all__` are the whole public interface. Each is imported on first
use, so a program pays for numpy, scipy or sympy only when it needs them.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.0.0"

if TYPE_CHECKING:
    from risk_markov.base.errors import RiskError
    from risk_markov.battle.solving import solve, solve_exact, win_table
    from risk_markov.game.rules import Rules
    from risk_markov.results.distribution import Distribution
    from risk_markov.results.odds import Odds

__all__ = [
    "Distribution",
    "Odds",
    "RiskError",
    "Rules",
    "solve",
    "solve_exact",
    "win_table",
]

_HOMES = {
    "base.errors": ("RiskError",),
    "game.rules": ("Rules",),
    "results.distribution": ("Distribution",),
    "results.odds": ("Odds",),
    "battle.solving": ("solve", "solve_exact", "win_table"),
    "matrices.chain": ("Chain",),
    "play.judging": ("judge",),
    "play.replaying": ("replay",),
    "play.simulating": ("simulate",),
    "defence.advice": ("advise",),
    "planning.paths": ("solve_path",),
    "planning.needs": ("attackers_needed", "defenders_needed"),
    "planning.spreading": ("best_spread",),
    "verification.verifying": ("verify",),
}

if not TYPE_CHECKING:  # so that type checkers still catch a misspelt name

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                value = globals()[name] = getattr(import_module(f"{__name__}.{home}"), name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
