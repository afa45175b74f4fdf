"""How often `verify` raises a false alarm, and how often it catches and names each mistake.

    python -m benchmarks.calibration [HONEST_FILES [FAULTY_FILES]]

Every file is written by a simulator that shares no code with the library, and is
read back as text. The seeds are fixed, so the tables in docs/verifying.md repeat.
"""

import io
import sys
from collections import Counter
from functools import cache, partial

import numpy as np

import risk_markov as rm
from tests import brute_force
from tests.verification import simulators

ALPHAS = (0.05, 0.01, 0.001)
TRIALS = 1_000
FAULTY = (
    *((mistake, TRIALS) for mistake in simulators.MISTAKES),
    # These two move the odds least.
    ("five-sided-dice", 20 * TRIALS),
    ("dice-from-zero", 20 * TRIALS),
    *((mistake, TRIALS) for mistake in simulators.RARER_MISTAKES),
)


@cache
def exact_endings(attackers, defenders):
    outcomes = brute_force.outcomes(attackers, defenders)
    return list(outcomes), np.array(list(outcomes.values()), dtype=float)


def histogram_file(rng, trials):
    """Too many battles to fight, so they are drawn from the brute force's distribution."""
    endings, chances = exact_endings(30, 12)
    counts = rng.multinomial(trials, chances)
    rows = [(30, 12, *ending, count) for ending, count in zip(endings, counts, strict=True)]
    return simulators.as_csv("attackers,defenders,attackers_left,defenders_left,count", rows)


def game_log_file(rng, trials):
    """Battles of all sizes, few of them fought twice."""
    rows = []
    for battle, count in Counter(map(tuple, rng.integers(2, 10, (trials, 2)).tolist())).items():
        endings, chances = exact_endings(*battle)
        rows += [(*battle, *endings[at]) for at in rng.choice(len(endings), count, p=chances)]
    return simulators.as_csv("attackers,defenders,attackers_left,defenders_left", rows)


HONEST = (
    *(
        (shape, write, trials)
        for shape, write in simulators.SHAPES.items()
        for trials in (20, TRIALS)
    ),
    ("mixed battles", game_log_file, 50),
    ("histogram", histogram_file, 10**12),
)


def verify(shape, text, trials, **options):
    return rm.verify(io.StringIO(text), trials=trials if shape == "grid" else None, **options)


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def false_alarms(files):
    print_row("shape", "trials", *(f"alpha {alpha}" for alpha in ALPHAS))
    print_row(*["---"] * (2 + len(ALPHAS)))
    for seed, (shape, write, trials) in enumerate(HONEST):
        rng = np.random.default_rng(seed)
        p = np.array([verify(shape, write(rng, trials), trials).p_value for _ in range(files)])
        print_row(shape, f"{trials:,}", *(f"{np.mean(p < alpha):.4f}" for alpha in ALPHAS))


def detections(files):
    print_row("mistake", "trials", *simulators.SHAPES)
    print_row(*["---"] * (2 + len(simulators.SHAPES)))
    for seed, (mistake, trials) in enumerate(FAULTY):
        rates = partial(detection, np.random.default_rng([seed, 1]), mistake, trials, files)
        print_row(f"`{mistake}`", f"{trials:,}", *map(rates, simulators.SHAPES))


def detection(rng, mistake, trials, files, shape):
    """Of `files`: the percentages that failed, that named the mistake, and that put it first."""
    if mistake in simulators.INVISIBLE.get(shape, ()):
        return "-"
    counts = np.zeros(3)
    for _ in range(files):
        report = verify(shape, simulators.SHAPES[shape](rng, trials, mistake), trials)
        names = [each.name for each in report.explanations]
        counts += not report.consistent, mistake in names, [mistake] == names[:1]
    return " / ".join(f"{100 * count / files:.0f}" for count in counts)


def main(honest=2_000, faulty=100):
    print(f"False alarms, in {honest:,} honest files a row:\n")
    false_alarms(honest)
    print(f"\nPercent caught / named / named first, in {faulty:,} files a cell:\n")
    detections(faulty)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
