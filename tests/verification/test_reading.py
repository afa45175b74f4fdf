"""Every way of writing the same data reads the same, and what is unclear is refused by name."""

import io
import json
import pprint
import random

import numpy as np
import pytest

import risk_markov as rm
from risk_markov.rules.game import Game
from risk_markov.verification.diagnosis.verdicts import fits
from risk_markov.verification.reading import layout, reader
from risk_markov.verification.reading.choosing import nearest_evidence
from risk_markov.verification.reading.formats import decoding, prose, sources
from risk_markov.verification.reading.given import Given
from risk_markov.verification.reading.reader import read
from tests.verification import simulators
from tests.verification.test_samples import SAMPLES
from tests.verification.test_shapes import TEXTS, TRUE

# 2 v 1 is one die against one: the attacker wins 15 times in 36.
HISTOGRAM = "attackers,defenders,attackers_left,defenders_left,count\n2,1,2,0,1450\n2,1,1,1,2150\n"
ROWS = [
    {"attackers": 2, "defenders": 1, "attackers_left": 2, "defenders_left": 0, "count": 1450},
    {"attackers": 2, "defenders": 1, "attackers_left": 1, "defenders_left": 1, "count": 2150},
]


def verify(data, **options):
    return rm.verify(io.BytesIO(data.encode() if isinstance(data, str) else data), **options)


def win_rate(report):
    finding = next(f for f in report.worst if (f.subject, f.quantity) == ("2 v 1", "win rate"))
    return finding.expected, finding.observed


@pytest.mark.parametrize(
    "data",
    [
        HISTOGRAM,
        HISTOGRAM.replace(",", "\t"),
        HISTOGRAM.replace(",", ";").replace("1450", "1.450").replace("2150", "2 150"),
        HISTOGRAM.replace(",", "   "),
        HISTOGRAM.replace(",", " "),
        HISTOGRAM.replace(",", " │ "),
        HISTOGRAM.replace("\n", "\r"),
        HISTOGRAM.replace("\n", ",\r\n\r\n").encode("utf-16"),
        HISTOGRAM.upper().encode("utf-8-sig"),
        HISTOGRAM.replace("1450", '"1,450"').replace("2150", "2.15e3"),
        f"Attackers, defenders and what became of them\nSeed,1\n\n{HISTOGRAM}Total,,,,3600\n",
        HISTOGRAM.replace("1450", "1000") + HISTOGRAM.replace("1450", "450").replace("2150", "0"),
        "```\n| Attackers | Defenders | Winner | N |\n|--:|--:|---|--:|\n"
        "| 2 | 1 | **Attacker** | 1,450 |\n| 2 | 1 | defender wins | 2,150 |\n```\n",
        "Attacking armies  Defending armies  Attackers lost  Freq\n2  1  0  1450\n2  1  1 2150",
        "   a  d  attackers_left  count\n0  2  1  2  1450\n1  2  1  1  2150",
        "a,d,ratio,total,wins\n2,1,2.0,3600,1450",
        "id,numAtk,numDef,defendersRemaining,freq\na,2,1,0,1450\nb,2,1,1,2150",
        "a,d,attacker_won,count\n2,1,True,1450\n2,1,no,2150",
        "a,d,win,count\n2,1,1,1450\n2,1,0,2150",
        "a,d,defender_wins,count\n2,1,false,1450\n2,1,true,2150",
        "attackers,defenders,trials,wins\n2,1,3600,1450",
        "attackers,defenders,attacker wins,defender wins\n2,1,1450,2150",
        "attackers,defenders,n,winrate\n2,1,3600,0.402778",
        "attackers;defenders;runs;win %\n2;1;3600;40,2778",
        "attackers,defenders,games,P(win)\n2,1,3600,40.2778 %",
        "Battle,Trials,Wins\n2v1,3600,1450",
        "Battle\tAttacker Win %\tRuns\n2 vs 1\t40.2778\t3600",
        "Setup;Result;N\n2 attackers vs. 1 defender;Attacker wins;1450\n2 V 1;Defender wins;2150",
        "Matchup  Trials  Wins\n2 x 1  3600  1450",
        "battle,a,d,seed,trials,wins\n1 of 9,2,1,0x12,3600,1450",
        "2 1 2 0\n" * 1450 + "2 1 1 1\n" * 2150,
        "2,1,0,1\n" * 1450 + "2,1,1,0\n" * 2150,
        f"Attacker wins\n\n{HISTOGRAM}",
        "a,d,trials,wins,stop,avg rounds,percent\n2,1,3600,1450,no,1.0,12.5",
        "a,d,winner,p\n" + "2,1,attacker,0.4\n" * 1450 + "2,1,defender,0.4\n" * 2150,
        "Battle,trials,wins\n2-1,3600,1450\n3-1,3600,2715",
        "attaccanti,difensori,prove,vittorie\n2,1,3600,1450/3600\n3,1,3600,2715/3600",
        HISTOGRAM.replace("1450\n", "1450\nStill running...\n# half way\n") + "Done in 2 s\n",
        'a,d,note,trials,wins\n2,1,"two\nlines",3600,1450',
        "Attackers: 2, Defenders: 1, Attacker wins: 1450, Defender wins: 2150",
        "Simulating 3,600 battles of 2 vs 1\nAttacker wins: 1450 (40.3%)\nDefender wins: 2150",
        "2 armies attacking 1: won 1450 of 3600 battles",
        "|Metric|Value|\n|-|-|\n|Attackers|2|\n|Defenders|1|\n|Runs|3600|\n|Wins|1450|",
        "\n".join(map(str, ROWS)),
        f"results = {pprint.pformat(ROWS, width=30)}",
        "Row(attackers=2, defenders=1, trials=np.int64(3600), wins=np.int64(1450))",
        "{ attackers: 2, defenders: 1, trials: 3600, wins: 1450 }",
        json.dumps({"2v1": {"trials": 3600, "wins": 1450}}),
        json.dumps({"config": {"seed": 1}, "attackers": 2, "defenders": 1, "out": {"rows": ROWS}}),
        json.dumps(ROWS),
        json.dumps(ROWS, indent=2),
        "\n".join(map(json.dumps, ROWS)),
        json.dumps({key: [row[key] for row in ROWS] for key in ROWS[0]}),
        json.dumps({"attackers": 2, "defenders": 1, "seed": 5, "results": ROWS}),
    ],
    ids=lambda data: str(data)[:60],
)
def test_the_same_data_written_in_many_ways(data):
    report = verify(data)
    assert report.consistent
    assert win_rate(report) == pytest.approx((15 / 36, 1450 / 3600), abs=1e-6)


def test_rows_in_memory_paths_and_text_files(tmp_path):
    path = tmp_path / "battles.csv"
    path.write_text(HISTOGRAM)
    as_numpy = ({key: np.int64(value) for key, value in row.items()} for row in ROWS)
    for source in (ROWS, as_numpy, path, str(path), io.StringIO(HISTOGRAM)):
        assert win_rate(rm.verify(source))[1] == 1450 / 3600


def test_a_replay_can_be_verified_as_it_is():
    report = rm.verify(rm.replay(30, 30, seed=1))
    assert report.consistent
    assert "as a dice log" in report.reading


def test_blocks_and_batches_may_end_anywhere(monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK", 7)
    for data in (HISTOGRAM.replace("\n", "\r\n"), json.dumps(ROWS, indent=1)):
        assert win_rate(verify(data))[1] == 1450 / 3600


@pytest.mark.parametrize("row", ["{},2,1,{}", '"{}",2,1,"{}"', "| {} | 2 | 1 | {} |", "{} 2 1 {}"])
def test_a_long_log_is_read_as_carefully_as_a_short_one(row, monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK", 500)
    heading = row.replace("2", "a").replace("1", "d").format("id", "attackers_left")
    rows = [row.format(f"{n:05}", 1 + (n % 12 < 5)) for n in range(1200)]
    rows[600:600] = ["", "Still running", row.format("Total", 9)]
    assert "1,200 battles" in verify("\n".join([heading, *rows])).reading
    rows[1000] = row.format("01000", 7)
    assert [each.line for each in verify("\n".join([heading, *rows])).impossible] == [1002]


def test_columns_and_armies_can_be_supplied():
    data = "seed,who,wie_vaak\n7,attacker,1450\n7,defender,2150"
    report = verify(data, attackers=2, defenders=1, columns={"winner": "WHO", "count": "wie_vaak"})
    assert win_rate(report)[1] == 1450 / 3600
    assert "'who' as winner, 'wie_vaak' as count. Ignored: 'seed'." in report.reading


@pytest.mark.parametrize(
    "data",
    [
        *(f"run{m}result\n1{m}Attacker wins\n2{m}Defender wins!\n" for m in (*",;\t|", "  ")),
        "result\nAttacker wins\nDefender wins",
        "Battle,seed,result\nBattle 1,0x12,Attacker wins\nBattle 2,0x13,Defender wins",
    ],
)
def test_spaces_within_cells_do_not_divide_them(data):
    assert win_rate(verify(data, attackers=2, defenders=1)) == pytest.approx((15 / 36, 1 / 2))


def test_a_battle_column_is_never_overruled():
    with pytest.raises(rm.RiskError, match="Line 3: attackers is 5, but 10 was given"):
        verify("Battle,Trials,Wins\n10v10,1000,480\n5v3,1000,640", attackers=10, defenders=10)


def test_a_column_that_numbers_the_rows_is_no_count():
    report = verify("n,winner\n1,attacker\n2,defender\n3,defender", attackers=2, defenders=1)
    assert win_rate(report)[1] == 1 / 3


# Osborne (2003), in which every attacker fights.
@pytest.mark.parametrize(
    "grid",
    [
        "A\\D,1,2,3\n1,0.417,0.106,0.027\n2,0.754,0.363,0.206",
        "defenders/attackers,1,2\n1,0.417,0.754\n2,0.106,0.363\n3,0.027,0.206",
        ",1,2\n1,41.7,75.4\n2,10.6,36.3\n3,2.7,20.6",
        "      1      2      3\n1  41.7%  10.6%   2.7%\n2  75.4%  36.3%  20.6%",
        "| | 1 | 2 | 3 |\n|-|-|-|-|\n| **1** | .417 | .106 | <.03 |\n| **2** | .754 | - | .206 |",
        "att\\def;1;2;3\n1;0,417;0,106;0,027\n2;0,754;0,363;0,206",
        ",0,1,2\n0,1,0,0\n1,1,0.417,0.106\n2,1,0.754,0.363",
        "0,1,2,3\n1,0.417,0.106,0.027\n2,0.754,0.363,0.206",
        "defenders,1,2\n1,0.417,0.106\n2,0.754,0.363",
        "A\\D,1\n1,5/12\n2,0.754",
    ],
)
def test_grids_either_way_round(grid):
    assert verify(grid, keep=0).consistent
    assert not verify(grid.replace("754", "755").replace("75.4", "75.3"), keep=0).consistent


def test_a_dropped_zero_does_not_loosen_a_claim():
    grid = "A\\D,1,2,3\n1,0.417,0.106,0.027\n2,0.754,0.363,0.206\n3,0.916,0.656,{}"
    assert verify(grid.format("0.47"), keep=0).consistent
    assert not verify(grid.format("0.5"), keep=0).consistent
    assert not verify(grid.format("0"), keep=0).consistent


def test_claims_may_keep_significant_digits_or_differ_in_precision():
    assert verify("A\\D,1,2,3,4\n1,0.42,0.11,0.027,0.0069", keep=0).consistent
    assert verify("a,d,win\n1,1,0.42\n1,2,0.10610\n2,1,0.7542", keep=0).consistent
    assert verify("A\\D,1,2\n1,42,11\n2,75,36\n7,99.9,97", keep=0).consistent


@pytest.mark.parametrize(
    "log",
    [
        "attack,defense,attacker_losses,defender_losses\n2 6 1,3 2,1,1\n4,4,{},0",
        'attacker_roll,defender_roll,attacker_losses\n"[2, 6, 1]","(3, 2)",1\n[4],[4],{}',
        "attack_dice,defense_dice,attacker_losses\n261,32,1\n4,4,{}",
        "a1,a2,a3,d1,d2,attacker_losses\n2,6,1,3,2,1\n4,,,4,,{}",
        "attack;defence;attackers lost\n2-6-1;3-2;1\n4;4;{}",
    ],
)
def test_dice_written_in_many_ways(log):
    assert verify(log.format(1)).consistent
    (wrong,) = verify(log.format(0)).impossible
    assert (wrong.line, wrong.reason) == (3, "4 against 4 costs the attacker 1, not 0")


SUMMARY = "attackers,defenders,trials,"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "no data"),
        ("\n \n", "no data"),
        ("[]", "no data"),
        ("attackers,defenders,winner\n", "no data"),
        ("# # #\n" * 40, "no data"),
        ("a,d,winner,count\n2,1,attacker,0", "every count is zero"),
        ("a,d,attackers_left_if_win_mean\n1,1,5", "no data"),
        (b"PK\3\4\0\0\0\0\x08", "not text, nor a spreadsheet"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not text"),
        ("attackers,defenders,colour\n2,1,green", "how a battle ended"),
        (HISTOGRAM + "2,1,two,0,5", "Line 4: under 'attackers_left', 'two' is not a whole"),
        (HISTOGRAM + "2,1,1.5,0,5", "Line 4: .* '1.5' is not a whole"),
        (HISTOGRAM + "2,1,,0,5", "Line 4: .* blank"),
        (HISTOGRAM + "#N/A,1,2,0,5", "Line 4"),
        (HISTOGRAM + "2,1,2", "Line 4: it has 3 cells"),
        (HISTOGRAM + "2,1,2,0,1,450", "Line 4: .* comma inside a number"),
        (HISTOGRAM + "2,1,2,0,12.000", "could be 12 or 12000"),
        (HISTOGRAM + "2,1,2,0,-1", "count cannot be -1"),
        (HISTOGRAM + "2,1,2,0,1e16", "the limit"),
        (HISTOGRAM + '2,1,2,0,"5\n', "not valid CSV"),
        (HISTOGRAM + "2,0,2,0,5", "Line 4: a side begins with no armies"),
        (SUMMARY + "wins\n2,1,10,11", "Line 2: under 'wins', 11 is not from 0 to 10"),
        (SUMMARY + "win_rate\n2,1,100,42%\n3,1,100,0.75", "Line 3: .* no percent sign"),
        (SUMMARY + "win_rate\n2,1,100,142", "142 is not from 0 to 100"),
        (SUMMARY + "win_rate\n2,1,100,0.42\n3,1,100,oops", "Line 3: .* 'oops' is not a number"),
        (SUMMARY + 'attackers_left_mean\n2000,1,100,"1,999"', "decimals or thousands"),
        ("a,d,policy,winner\n2,1,/etc/passwd,attacker", "Line 2: Unknown policy"),
        ("a,d,rules,winner\n2,1,house.toml,attacker", "Line 2: Unknown rules"),
        ('{"a": 2, "d": 1, "win": true}\n{"a": 2, oops}\n', "Line 2 is not valid JSON"),
        ('[{"a": 2, "d": 1, "win": true},', "not valid JSON"),
        ('{"a":' * 50_000, "nested too deeply"),
        ("1," * 7000 + "\n" + "2," * 7000, "over 6,000 columns"),
        ("attack,defense\n6 4 x,3 2", "not a throw of dice"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_broken_files_are_refused_by_line_and_cause(data, message):
    with pytest.raises(rm.RiskError, match=message):
        verify(data)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"attackers": 3}, "attackers is 2, but 3 was given"),
        ({"trials": 100}, "the rows count 3,600"),
        ({"columns": {"cont": "count"}}, "Did you mean 'count'"),
        ({"columns": {"count": "times"}}, "no column 'times'. Name one of 'attackers'"),
        ({"table": 2}, "no table 2, among 1"),
        ({"pattern": "won"}, "has no field"),
        ({"pattern": "{wons}"}, "Did you mean 'wins'"),
        ({"pattern": "won {wins}"}, "matches nothing"),
        ({"alpha": 0}, "alpha must be"),
        ({"alpha": float("nan")}, "alpha must be"),
    ],
)
def test_arguments_that_do_not_fit(options, message):
    with pytest.raises(rm.RiskError, match=message):
        verify(HISTOGRAM, **options)


def test_a_key_that_comes_late_is_not_dropped():
    rows = [{"a": 2, "d": 1, "win": True}] * 1000 + [{"a": 2, "d": 1, "win": True, "count": 9}]
    with pytest.raises(rm.RiskError, match="Row 1001: 'count' is new"):
        rm.verify(rows)


def test_limits_bound_the_memory(monkeypatch):
    monkeypatch.setattr(layout, "MOST_DIFFERENT_ROWS", 1)
    monkeypatch.setattr(decoding, "LONGEST_VALUE", 10)
    monkeypatch.setattr(sources, "_BLOCK", 20)
    with pytest.raises(rm.RiskError, match="over 1 different rows"):
        verify(HISTOGRAM)
    with pytest.raises(rm.RiskError, match="over 10 characters"):
        verify(json.dumps(ROWS))


def test_limits_bound_the_work_on_prose(monkeypatch):
    monkeypatch.setattr(reader, "MOST_WORDINGS", 1)
    with pytest.raises(rm.RiskError, match="over 1 ways"):
        verify("2 v 1\nAttacker wins: 41.7%\nDefender wins: 58.3%")
    monkeypatch.setattr(prose, "MOST_LINES", 2)
    with pytest.raises(rm.RiskError, match="Over 2 lines"):
        verify("One\nTwo\nThree")


JUNK = [
    *'0123456789,;|"{}[]%.-#\n\t ',
    "\0",
    "é",
    "²",
    "1e999",
    "-1",
    "nan",
    "null",
    "win",
    "<",
    "/",
]


def mutated(rng, text):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(JUNK) * rng.randint(0, 2) + text[at + rng.choice((0, 1, 4)) :]
    return text


def fuzz_seeds():
    dice = np.random.default_rng(0)
    files = [write(dice, 4) for write in simulators.SHAPES.values()]
    claim = {"a": 3, "d": 1, "rules": {"attack": "3d6"}, "keep": 1, "win": "5/12"}
    grid = {"attackers": [2], "defenders": [1, 2], "win": [[0.417, 0.106]]}
    throw = {"attack": [6, 1], "defense": [3], "attacker_losses": 0, "attackers": 3}
    tables = [files[2].replace(",", " | "), files[0].replace(",", "  ")]
    samples = [path.read_text()[:300] for path in sorted(SAMPLES.iterdir())]
    shapes = [write(TRUE)[:500] for write in TEXTS.values()]
    return [*files, *tables, *map(json.dumps, (ROWS, claim, grid, throw)), *samples, *shapes]


def test_mangled_files_are_read_or_refused():
    rng, seeds, refused = random.Random(5), fuzz_seeds(), 0
    given = Given.of(Game.of(), None, None, None, {})
    for _ in range(250):
        try:
            evidence = nearest_evidence(read(io.StringIO(mutated(rng, rng.choice(seeds))), given))
            assert fits(evidence, 0.001) in (True, False)  # the checks can take it
        except rm.RiskError:
            refused += 1
    assert 50 < refused < 200


def test_a_table_reads_the_same_however_it_is_dressed():
    rng = random.Random(6)
    rows = [["attackers", "defenders", "trials", "wins"], ["2", "1", "3600", "1450"]]
    rows += [["3", "1", "1000", "750"], ["3", "2", "1000", "360"]]
    for _ in range(150):
        order, mark = rng.sample(range(4), 4), rng.choice([",", ";", "\t", " | ", "   ", " ", ", "])
        case, end = (
            rng.choice([str.lower, str.upper, str.title]),
            rng.choice(["\n", "\r\n", "\n\n"]),
        )
        lines = [case(mark.join(row[at] for at in order)) for row in rows]
        above = rng.sample(["My results", "# seed: 7", "", "```", "Run of 2024-05-01"], 2)
        below = rng.sample(["Done.", "", "```", "Took 1.5 s", "------"], 2)
        text = end.join([*above, *lines, *below]).encode(rng.choice(["utf-8-sig", "utf-16"]))
        report = verify(text)
        assert "3 figures from samples" in report.reading
        assert win_rate(report)[1] == pytest.approx(1450 / 3600)
