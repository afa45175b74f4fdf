import random
from functools import cache

import numpy as np
import pytest

import risk_markov as rm
from risk_markov.testing import assert_simulator
from tests.verification import simulators


def simulator(seed, keep=1, most_defenders_dice=lambda defenders: min(2, defenders)):
    rng = random.Random(seed)

    def roll(dice):
        return sorted(rng.choices(range(1, 7), k=dice), reverse=True)

    def battle(attackers, defenders):
        while attackers > keep and defenders > 0:
            attack, defense = roll(min(3, attackers - keep)), roll(most_defenders_dice(defenders))
            for a, d in zip(attack, defense[:defenders], strict=False):
                attackers, defenders = attackers - (a <= d), defenders - (a > d)
        return attackers, defenders

    return battle


def test_a_correct_simulator_passes():
    assert assert_simulator(simulator(1), trials=300).consistent
    assert assert_simulator(simulator(1, keep=0), trials=100, keep=0).consistent


def test_the_failure_is_the_report():
    with pytest.raises(AssertionError, match="Likely cause: no-army-stays"):
        assert_simulator(simulator(2, keep=0), trials=100)


def test_a_fault_in_the_endgame_is_found():
    last_defender_rolls_two = simulator(3, most_defenders_dice=lambda _: 2)
    with pytest.raises(AssertionError, match=r"\d v 1 +win rate"):
        assert_simulator(last_defender_rolls_two, trials=500)


def test_a_winner_or_a_mapping_will_do():
    battle = simulator(4)
    for each in (
        lambda a, d: battle(a, d)[1] == 0,
        lambda a, d: int(battle(a, d)[1] == 0),
        lambda a, d: np.bool_(battle(a, d)[1] == 0),
        lambda a, d: "Defender wins" if battle(a, d)[1] else "attacker",
        lambda a, d: {"attackers_left": battle(a, d)[0]},
    ):
        assert "200 battles" in assert_simulator(each, battles=[(5, 3)], trials=200).reading


@pytest.mark.parametrize(
    ("function", "options", "message"),
    [
        (lambda a, d: 3, {}, "returned 3 for 2 v 1"),
        (lambda a, d: None, {}, "returned None for 2 v 1"),
        ("battle", {}, "must be a function"),
        (simulator(5), {"battles": []}, "must be pairs"),
        (simulator(5), {"battles": (5, 3)}, "must be pairs"),
        (simulator(5), {"trials": 0}, "at least 1"),
    ],
)
def test_misuse_is_an_error_and_never_a_pass(function, options, message):
    with pytest.raises(rm.RiskError, match=message):
        assert_simulator(function, **options)


def test_the_defaults_catch_the_faintest_mistake():
    rng = np.random.default_rng(6)

    @cache
    def endings(*battle):
        return zip(*simulators.fight(rng, *battle, 2_000, "dice-from-zero"), strict=True)

    with pytest.raises(AssertionError, match="Likely cause: dice-from-zero"):
        assert_simulator(lambda *battle: next(endings(*battle)))
