"""`risk-odds verify`, and the files that our other commands write."""

import csv
import io

import pytest

import risk_markov as rm
from risk_markov.plots import plot_verification
from tests.command import refusal, run

# Written by `roll 6 4 --seed 1` in version 1.0. Saved logs must open in every later release.
FROZEN_JSON = """\
{"round": 1, "attack": [4, 3, 2], "defense": [4, 1], \
"attacker_losses": 1, "defender_losses": 1, "attackers": 5, "defenders": 3}
{"round": 2, "attack": [5, 2, 2], "defense": [6, 5], \
"attacker_losses": 2, "defender_losses": 0, "attackers": 3, "defenders": 3}
{"round": 3, "attack": [5, 1], "defense": [6, 1], \
"attacker_losses": 2, "defender_losses": 0, "attackers": 1, "defenders": 3}
"""
FROZEN_CSV = """\
round,attack,defense,attacker_losses,defender_losses,attackers,defenders
1,4 3 2,4 1,1,1,5,3
2,5 2 2,6 5,2,0,3,3
3,5 1,6 1,2,0,1,3
"""
OSBORNE = "attackers\\defenders,1,2\n1,0.417,0.106\n2,0.754,0.363\n"


@pytest.mark.parametrize("log", [FROZEN_JSON, FROZEN_CSV])
def test_saved_logs_still_open(log):
    result = run("verify -", stdin=log)
    assert result.status == 0
    assert "as a dice log of" in result.prose


@pytest.mark.parametrize(
    ("writer", "options"),
    [
        ("simulate 12 9 --trials 2000 --seed 1 --format csv", ""),
        ("simulate 12 9 --trials 500 --seed 1 --policy ger --policy optimal --format csv", ""),
        ("simulate 12 9 --trials 2000 --seed 1 --keep 0 --json", ""),
        ("roll 80 80 --seed 1 --policy ger --json", ""),
        ("roll 80 80 --seed 1 --rules bunker --format csv", "--rules bunker"),
        ("roll 80 80 --seed 1 --attack-dice d12,d6,d6 --format csv", "--attack-dice d12,d6,d6"),
        ("judge 2,6,1 3,2 --json", ""),
        ("dice --format csv", ""),
        ("13 10 --stop outnumbered --json", ""),
        ("20 12 --stop 40% --format csv", ""),
        ("simulate 20 12 --stop 5 --trials 2000 --seed 1 --json", ""),
        ("roll 60 20 9 5 --seed 1 --json", ""),
        ("roll 60 60 --seed 1 --attack-rerolls 1 --format csv", "--attack-rerolls 1"),
        ("table 1-6 6 --format csv", ""),
        ("table 6 6 --rules fortified --json", ""),
        ("compare 5v2 9v9 --min-dice 2 --format csv", ""),
        ("compare 5v2 9v9 --rules risiko --json", ""),
        ("10 8 --rules risiko --format csv", ""),
        ("10 8 --pairs 1 --attack-bonus 1 --attack-rerolls 2 --json", ""),
        ("10 8 --defense-dice 2d8 --format csv", ""),
        ("5 3 --exact --distribution --json", ""),
    ],
)
def test_our_own_output_passes(writer, options):
    assert run(f"verify - {options}", stdin=run(writer).out).status == 0


@pytest.mark.parametrize(
    ("writer", "message"),
    [
        ("5 3 --distribution --format csv", "which armies began"),
        ("9 3 2 --json", "path of territories"),
    ],
)
def test_our_other_output_is_refused_by_name(writer, message):
    assert message in refusal("verify -", stdin=run(writer).out)


def test_a_failure_in_each_format():
    text = run("verify -", stdin=OSBORNE)
    assert text.status == 1
    assert text.prose.startswith("Inconsistent: 4 figures are off by more than rounding.")
    assert "2 v 1, line 3 win rate 41.67% 75.40%" in text.prose
    assert max(map(len, text.out.splitlines())) <= 80

    record = run("verify - --json", stdin=OSBORNE).json
    assert (record["consistent"], record["p_value"]) == (False, 0)
    assert [each["name"] for each in record["explanations"]] == ["no-army-stays"]

    (row,) = csv.DictReader(io.StringIO(run("verify - --format csv", stdin=OSBORNE).out))
    assert (row["consistent"], row["explanations"]) == ("false", "no-army-stays")


def test_a_pass_states_its_strength():
    result = run("verify - --keep 0", stdin=OSBORNE)
    assert result.status == 0
    assert "could hide an error of up to 0.1 percentage points" in result.prose
    assert "With 200 trials in all" in run("verify - --keep 0 --trials 50", stdin=OSBORNE).prose


def test_options_supply_what_the_file_omits(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("who\nattacker\ndefender\n")
    assert run("verify --attackers 2 --defenders 1 --column winner=who", path).status == 0
    assert "ROLE=NAME" in refusal("verify --column winner", path)
    assert "ROLE=NAME" in refusal("verify --column winner=", path)
    assert "Cannot read" in refusal("verify", tmp_path / "absent.csv")
    assert "Cannot read" in refusal("verify", tmp_path)


def test_headings_cannot_steer_the_terminal():
    result = run("verify -", stdin="a,d,win,\x1b]0;[red]\n2,1,0.417,x")
    assert "Ignored: '\\x1b]0;[red]'" in result.prose


def test_nor_can_they_through_a_remedy():
    data = "a,d,\x1b]0;hill,win\n6,3,0,0.7694\n6,3,1,0.5898"
    assert "ignore=\\x1b]0;hill" in refusal("verify -", stdin=data)


def test_the_picture_holds_expected_and_observed(tmp_path):
    rows = [
        {"a": 2, "d": 1, "winner": "attacker", "n": 30},
        {"a": 2, "d": 1, "winner": "d", "n": 10},
    ]
    (axes,) = plot_verification(rm.verify(rows)).axes
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([21 / 36, 15 / 36])
    assert list(axes.lines[0].get_ydata()) == [0.25, 0.75]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["defender", "attacker"]
    for data in (OSBORNE, "a,d,attackers_left\n2,1,5", "attack,defense\n7 1,7"):
        assert run("verify - --plot", tmp_path / "fit.svg", stdin=data).status == 1
        assert "<svg" in (tmp_path / "fit.svg").read_text()
