"""The game written out a second time, naively, as the truth for tests.

It imports nothing from the library, throws every die and keeps exact fractions.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product


@dataclass(frozen=True)
class Dice:
    attack: tuple = (6, 6, 6)
    defense: tuple = (6, 6)
    attack_bonus: tuple = ()
    defense_bonus: tuple = ()
    clamp: bool = False
    ties: str = "defender"

    def keywords(self):
        """The same rules, as arguments for the library's `Rules`."""
        pools = {
            side: ",".join(f"d{n}" for n in vars(self)[side]) for side in ("attack", "defense")
        }
        return vars(self) | pools


CLASSIC = Dice()


def scores(faces, sizes, bonus, clamp):
    ranked = sorted(faces, reverse=True)
    boosted = [face + (bonus[rank] if rank < len(bonus) else 0) for rank, face in enumerate(ranked)]
    if clamp:
        boosted = [min(max(score, 1), max(sizes[: len(faces)])) for score in boosted]
    return sorted(boosted, reverse=True)


def losses(dice, attack, defense):
    """(attacker's losses, defender's losses) on one throw."""
    attacking = scores(attack, dice.attack, dice.attack_bonus, dice.clamp)
    defending = scores(defense, dice.defense, dice.defense_bonus, dice.clamp)
    taken = [
        a > d or (a == d and dice.ties == "attacker")
        for a, d in zip(attacking, defending, strict=False)
    ]
    return taken.count(False), taken.count(True)


@cache
def rolls(sizes):
    """The chance of each roll, highest die first."""
    throws = list(product(*(range(1, size + 1) for size in sizes)))
    counts = Counter(tuple(sorted(throw, reverse=True)) for throw in throws)
    return {roll: Fraction(count, len(throws)) for roll, count in counts.items()}


@cache
def law_after(dice, roll, defense_dice):
    law = defaultdict(Fraction)
    for defense, chance in rolls(dice.defense[:defense_dice]).items():
        law[losses(dice, roll, defense)] += chance
    return dict(law)


@cache
def _law(dice, attack_dice, choices):
    law = defaultdict(Fraction)
    for (roll, chance), count in zip(
        rolls(dice.attack[:attack_dice]).items(), choices, strict=True
    ):
        for step, then in law_after(dice, roll, count).items():
            law[step] += chance * then
    return dict(law)


def most(roll, fighters, defenders):
    """A policy. Each takes the roll and the armies, and is capped at the dice allowed."""
    return 99


def one(roll, fighters, defenders):
    return 1


def two(roll, fighters, defenders):
    return 2


def ger(roll, fighters, defenders):
    return 1 if len(roll) > 1 and roll[1] >= 4 else 2


def by_matrix(matrix):
    return lambda roll, *_: matrix[roll[0] - 1][roll[1] - 1] if len(roll) > 1 else 2


def law(fighters, defenders, policy=most, dice=CLASSIC):
    """The chance of each (attacker's losses, defender's losses) in the next round."""
    attack_dice = min(fighters, len(dice.attack))
    choices = tuple(
        min(policy(roll, fighters, defenders), defenders, len(dice.defense))
        for roll in rolls(dice.attack[:attack_dice])
    )
    return _law(dice, attack_dice, choices)


def outcomes(attackers, defenders, policy=most, dice=CLASSIC, keep=1, min_dice=1):
    """The chance of each ending (attackers, defenders)."""
    chances = defaultdict(Fraction, {(attackers - keep, defenders): Fraction(1)})
    for fighters in range(attackers - keep, min_dice - 1, -1):
        for left in range(defenders, 0, -1):
            if here := chances.pop((fighters, left), 0):
                for (i, j), chance in law(fighters, left, policy, dice).items():
                    chances[fighters - i, left - j] += here * chance
    return {(fighters + keep, left): chance for (fighters, left), chance in chances.items()}


def win(*battle, **game):
    return sum(chance for (_, left), chance in outcomes(*battle, **game).items() if left == 0)


class BestDefence:
    """Backward induction. `prize(fighters)` is what a conquest is worth to the attacker."""

    def __init__(self, dice=CLASSIC, min_dice=1, prize=lambda fighters: Fraction(1)):
        self.dice, self.min_dice, self.prize = dice, min_dice, prize
        self.win = cache(self._win)

    def _win(self, fighters, defenders):
        if defenders == 0:
            return self.prize(fighters)
        if fighters < self.min_dice:
            return Fraction(0)
        return sum(
            chance * min(self.win_by_dice(roll, fighters, defenders).values())
            for roll, chance in rolls(self.dice.attack[:fighters]).items()
        )

    def win_by_dice(self, roll, fighters, defenders):
        """The chance of conquest after each reply to `roll`."""
        return {
            count: sum(
                chance * self.win(fighters - i, defenders - j)
                for (i, j), chance in law_after(self.dice, roll, count).items()
            )
            for count in range(1, min(defenders, len(self.dice.defense)) + 1)
        }


def random_dice(rng):
    """Small rules of every sort, drawn from a `random.Random`."""

    def pool():
        return tuple(rng.choice((2, 3, 4, 6)) for _ in range(rng.randint(1, 3)))

    def bonus(sizes):
        count = rng.choice((0, 0, 1, len(sizes)))
        return tuple(rng.choice((-6, -2, -1, 1, 1, 2, 6)) for _ in range(count))

    attack, defense = pool(), pool()
    ties = rng.choice(("defender", "attacker"))
    return Dice(attack, defense, bonus(attack), bonus(defense), rng.random() < 0.5, ties)
