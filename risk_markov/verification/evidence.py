"""What a file says, whatever its layout: the readers make these, and the checks test them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from risk_markov.battle.game import Game
from risk_markov.chain.model import Floats, Integers

Sides = tuple[int, int]
"""(the attacker's, the defender's): armies for a battle, dice for a round."""

Outcome = tuple[int, ...]
"""A value for each of a tally's roles."""

_OPPOSITES = (
    ("attackers_left", "defenders_left"),
    ("attacker_losses", "defender_losses"),
    ("attacker_won", "defender_won"),
    ("attackers_left_if_win", "defenders_left_if_loss"),
)
OPPOSITE = {name: other for pair in _OPPOSITES for name, other in (pair, pair[::-1])}
"""The same quantity for the other side."""


class Seen(NamedTuple):
    """How often something was reported, and where first."""

    times: int
    line: int

    def plus(self, other: "Seen | None") -> "Seen":
        """Both sets of reports together."""
        return Seen(self.times + other.times, min(self.line, other.line)) if other else self


@dataclass(frozen=True)
class Tally:
    """How often one battle, or one kind of round, ended in each way."""

    game: Game
    sides: Sides
    roles: tuple[str, ...]
    rows: Mapping[Outcome, Seen]
    of_rounds: bool = False

    @property
    def size(self) -> int:
        """The battles or rounds counted."""
        return sum(seen.times for seen in self.rows.values())

    def swapped(self, *, sides: bool, results: bool) -> "Tally":
        """With attacker and defender exchanged in what was fought, in how it ended, or both."""
        roles = tuple(OPPOSITE[role] for role in self.roles) if results else self.roles
        return replace(self, sides=self.sides[::-1] if sides else self.sides, roles=roles)


@dataclass(frozen=True, eq=False)
class Rates:
    """How often one side won each of many battles: somewhere from `low` to `high`."""

    game: Game
    role: str
    attackers: Integers
    defenders: Integers
    low: Floats
    high: Floats
    trials: Floats
    """Zero throughout where the rates are a calculator's claims."""
    lines: NDArray[np.intp]

    @property
    def size(self) -> int:
        """The battles counted."""
        return int(self.trials.sum())

    def swapped(self, *, sides: bool, results: bool) -> "Rates":
        """As `Tally.swapped`."""
        rates = replace(self, role=OPPOSITE[self.role]) if results else self
        return (
            replace(rates, attackers=self.defenders, defenders=self.attackers) if sides else rates
        )


@dataclass(frozen=True)
class Moment:
    """A mean or a standard deviation of survivors or losses: somewhere from `low` to `high`."""

    game: Game
    sides: Sides
    role: str
    """The name of a distribution of `Odds`."""
    is_std: bool
    low: float
    high: float
    size: int
    """The fewest battles that it can have been taken over; zero for a calculator's claim."""
    line: int

    def swapped(self, *, sides: bool, results: bool) -> "Moment":
        """As `Tally.swapped`."""
        role = OPPOSITE[self.role] if results else self.role
        return replace(self, sides=self.sides[::-1] if sides else self.sides, role=role)


class Throw(NamedTuple):
    """A round of a dice log: the attacker's, then the defender's, of each. None if not logged."""

    faces: tuple[tuple[int, ...], tuple[int, ...]]
    losses: tuple[int | None, int | None]
    armies: tuple[int | None, int | None]


@dataclass(frozen=True)
class DiceLog:
    """How often each round was thrown."""

    game: Game
    rows: Mapping[Throw, Seen]

    @property
    def size(self) -> int:
        """The rounds logged."""
        return sum(seen.times for seen in self.rows.values())

    def swapped(self, *, sides: bool, results: bool) -> "DiceLog":
        """As `Tally.swapped`."""
        rows = {
            Throw(
                faces[::-1] if sides else faces,
                losses[::-1] if results else losses,
                armies[::-1] if results else armies,
            ): seen
            for (faces, losses, armies), seen in self.rows.items()
        }
        return replace(self, rows=rows)


Evidence = Tally | Rates | Moment | DiceLog
