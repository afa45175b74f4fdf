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
    from risk_markov.defence.advice import Advice, advise
    from risk_markov.game.judging import Judgement, Pair
    from risk_markov.game.rules import Rules
    from risk_markov.matrices.chain import Chain
    from risk_markov.planning.needs import attackers_needed, defenders_needed
    from risk_markov.planning.path_odds import PathOdds, Territory
    from risk_markov.planning.paths import solve_path
    from risk_markov.planning.placings import Placing, Spread
    from risk_markov.planning.spreading import best_spread
    from risk_markov.play.estimates import Sample
    from risk_markov.play.judging import judge
    from risk_markov.play.replaying import Round, replay
    from risk_markov.play.simulating import Simulation, simulate
    from risk_markov.results.distribution import Distribution
    from risk_markov.results.odds import Odds
    from risk_markov.verification.report import Explanation, Verification
    from risk_markov.verification.verifying import verify

__all__ = [
    "Advice",
    "Chain",
    "Distribution",
    "Explanation",
    "Judgement",
    "Odds",
    "Pair",
    "PathOdds",
    "Placing",
    "RiskError",
    "Round",
    "Rules",
    "Sample",
    "Simulation",
    "Spread",
    "Territory",
    "Verification",
    "advise",
    "attackers_needed",
    "best_spread",
    "defenders_needed",
    "judge",
    "replay",
    "simulate",
    "solve",
    "solve_exact",
    "solve_path",
    "verify",
    "win_table",
]

_HOMES = {
    "base.errors": ("RiskError",),
    "battle.solving": ("solve", "solve_exact", "win_table"),
    "defence.advice": ("Advice", "advise"),
    "game.judging": ("Judgement", "Pair"),
    "game.rules": ("Rules",),
    "matrices.chain": ("Chain",),
    "planning.needs": ("attackers_needed", "defenders_needed"),
    "planning.path_odds": ("PathOdds", "Territory"),
    "planning.paths": ("solve_path",),
    "planning.placings": ("Placing", "Spread"),
    "planning.spreading": ("best_spread",),
    "play.estimates": ("Sample",),
    "play.judging": ("judge",),
    "play.replaying": ("Round", "replay"),
    "play.simulating": ("Simulation", "simulate"),
    "results.distribution": ("Distribution",),
    "results.odds": ("Odds",),
    "verification.report": ("Explanation", "Verification"),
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
