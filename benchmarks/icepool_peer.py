"""icepool: a step function mapped over a die of states, in exact integers."""

from functools import cache

import icepool

from benchmarks.plain import judge


@cache
def _round(attack_dice, defense_dice):
    pairs = min(attack_dice, defense_dice)
    attack, defense = (
        icepool.d6.pool(dice).highest(pairs).expand() for dice in (attack_dice, defense_dice)
    )
    return icepool.map(judge, attack, defense, star=False)


def _step(fighters, defenders):
    if not (fighters and defenders):
        return fighters, defenders
    losses = _round(min(fighters, 3), min(defenders, 2))
    return losses.map(lambda i, j: (fighters - i, defenders - j), star=True)


def exact_distribution(armies):
    def work():
        # No battle outlasts its armies. repeat="inf" would solve a linear system, far more slowly.
        endings = icepool.Die([(armies - 1, armies)]).map(_step, star=True, repeat=2 * armies)
        return sorted(endings.probabilities())

    return work
