"""Armies that a text names, but that are not those of its figures. The battles have real dice."""

import json

import numpy as np
import pytest

from tests.command import refusal, run
from tests.verification import simulators
from tests.verification.simulators import as_csv
from tests.verification.test_remedies import remedies
from tests.verification.test_shapes import verify
from tests.verification.test_sizes import MISTAKE, wins

BATTLES = (5, 3), (10, 12), (12, 6)
BOTH = pytest.mark.parametrize("mistake", [None, MISTAKE])


@pytest.mark.parametrize(
    "lines",
    [
        "\nMax attackers: 50\nMax defenders: 50",
        "\nTerritory 12 attacks territory 31",
        "\nBoard 6x7",
        "\nFighting armies: 9 vs 8",
        "\nFirst roll: 3 vs 2",
        " (3 dice vs 2 dice)",
    ],
)
def test_armies_that_were_passed_over_are_asked_about(lines):
    honest, faulty = (
        f"Trials: 5000\n10 vs 8{lines}\nAttacker win rate: {wins(each, 10, 8, 5000) / 5000:.2%}"
        for each in (None, MISTAKE)
    )
    right, as_read = remedies(refusal("verify -", stdin=honest))
    assert right == "--attackers 10 --defenders 8"
    assert run(f"verify - {right}", stdin=honest).status == 0
    assert run(f"verify - {as_read}", stdin=honest).status != 0
    assert run(f"verify - {right}", stdin=faulty).status == 1


def test_a_battle_with_figures_of_its_own_excuses_no_other():
    figure = f"Attacker win rate: {wins(None, 10, 8, 5000) / 5000:.2%}"
    assert not verify(f"Trials: 5000\n10 vs 8\n{figure}\n6 vs 9\n{figure}").consistent


def test_a_caption_may_stand_below_its_table():
    table = "winner,count\nattacker,{}\ndefender,{}\nTable: {} vs {}\n"
    counts = ((wins(None, *each, 5000), each) for each in (*BATTLES, (20, 20)))
    data = "\n".join(table.format(won, 5000 - won, *each) for won, each in counts)
    assert "Put the pattern for the armies last" in refusal("verify -", stdin=data)
    patterns = ["attacker,{wins}", "defender,{losses}", "{attackers} vs {defenders}"]
    assert verify(data, pattern=patterns).consistent


def winners(mistake, battle):
    _, left = simulators.fight(np.random.default_rng(1), *battle, 1200, mistake)
    return ["defender" if each else "attacker" for each in left]


@BOTH
@pytest.mark.parametrize("title", ["# {} v {}", "// battle {} vs {}", "attackers,{}\ndefenders,{}"])
def test_a_log_does_not_run_on_under_other_armies(mistake, title):
    data = ""
    for battle in BATTLES:
        rows = (f"{at},{who},7\n" for at, who in enumerate(winners(mistake, battle)))
        data += title.format(*battle) + "\n" + "trial,winner,ms\n" * (not data) + "".join(rows)
    report = verify(data)
    assert (report.consistent, "3 kinds" in report.reading) == (not mistake, True)


@BOTH
def test_the_settings_in_a_log_may_be_nested(mistake):
    records = []
    for a, d in BATTLES:
        records += [{"event": "start", "config": {"attackers": a, "defenders": d}}]
        records += [{"winner": who} for who in winners(mistake, (a, d))]
    assert verify("\n".join(map(json.dumps, records))).consistent == (not mistake)


@BOTH
def test_figures_that_drift_are_not_failed_as_one_battle(mistake):
    rows = [(a, wins(mistake, a, 6, 500) / 500) for a in range(2, 13)]
    data = as_csv("Attackers: 12\nDefenders: 6\nTrials: 500\nstep,win_rate", rows)
    assert remedies(refusal("verify -", stdin=data))[-1] == "--table 1"
    assert run("verify - --table 1", stdin=data).status == 1
    assert run("verify - --column attackers=step", stdin=data).status == bool(mistake)


def test_the_defaults_are_not_held_against_a_run():
    run_ = {"attackers": 10, "defenders": 8, "win_rate": wins(None, 10, 8, 500) / 500}
    data = json.dumps({"defaults": {"attackers": 3, "defenders": 2}, "trials": 500, "run": run_})
    assert "'run_attackers' could change" in refusal("verify -", stdin=data)
    roles = "--column attackers=run_attackers --column defenders=run_defenders"
    assert run(f"verify - {roles}", stdin=data).status == 0
