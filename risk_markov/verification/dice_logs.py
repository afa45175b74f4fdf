"""The checks on a log of dice: each round is judged again, and the faces must be fair.

Only what sorting leaves alone is tested, so the dice may be logged in any order.
How many dice a side throws is its own choice, as long as it has the armies.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from risk_markov.game.dice import Pool, Roll, format_pool
from risk_markov.game.judging import judge_throws
from risk_markov.results.phrases import counted
from risk_markov.rounds.matchup import matchup
from risk_markov.rounds.throws import sorted_throws
from risk_markov.verification import statistics
from risk_markov.verification.audit import Audit
from risk_markov.verification.engine import Engine
from risk_markov.verification.evidence import DiceLog, Seen, Throw
from risk_markov.verification.histograms import Histogram
from risk_markov.verification.report import Finding

_SIDES = ("attacker", "defender")


def check_dice(audit: Audit, log: DiceLog, engine: Engine) -> None:
    """Find the impossible rounds, and test the dice of the rest."""
    rules = engine.game.rules
    pools = rules.attack_pool, rules.defense_pool
    legal: defaultdict[tuple[int, ...], dict[Throw, Seen]] = defaultdict(dict)
    for throw, seen in log.rows.items():
        if reason := _why_illegal(throw, pools, engine):
            audit.add_impossible(seen, reason)
        else:
            legal[tuple(map(len, throw.faces))][throw] = seen

    for dice, rows in legal.items():
        if all(dice):
            _judge_again(audit, rows, engine)
    for side, pool in enumerate(pools):
        rolls: defaultdict[int, dict[Roll, Seen]] = defaultdict(dict)
        for dice, rows in legal.items():
            for throw, seen in rows.items() if dice[side] else ():
                roll = _roll(throw.faces[side])
                rolls[len(roll)][roll] = seen.plus(rolls[len(roll)].get(roll))
        _check_fairness(audit, _SIDES[side], pool, rolls, engine.lowest_face)


def _roll(faces: tuple[int, ...]) -> Roll:
    return tuple(sorted(faces, reverse=True))


def _text(faces: tuple[int, ...]) -> str:
    return "-".join(map(str, faces))


def _why_illegal(throw: Throw, pools: tuple[Pool, Pool], engine: Engine) -> str | None:
    keeps = engine.game.keep, 0
    for side, pool, keep, faces, lost, armies in zip(_SIDES, pools, keeps, *throw, strict=True):
        if len(faces) > len(pool):
            return f"the {side} throws {len(faces)} dice, but has only {len(pool)}"
        dice = pool[: len(faces)]
        for face, size in zip(sorted(faces), sorted(dice), strict=True):
            if not engine.lowest_face <= face <= size:
                return f"the {side} cannot throw {_text(faces)} with {format_pool(dice)}"
        if armies is None or not engine.minds_armies:
            continue
        if armies < 0:
            return f"the {side} has {armies:,} armies"
        # The armies may be logged before the round or after it, so allow the larger number.
        if lost is not None and lost >= 0 and len(faces) > armies + lost - keep:
            thrown = counted(len(faces), "die", "dice")
            return f"the {side} throws {thrown} with {counted(armies + lost, 'army', 'armies')}"
    return None


def _judge_again(audit: Audit, rows: Mapping[Throw, Seen], engine: Engine) -> None:
    """Settle rounds that all have the same numbers of dice."""
    rules = engine.game.rules
    attacks, defences = (np.array([throw.faces[side] for throw in rows]) for side in (0, 1))
    pairs = engine.judge(rules, attacks, defences)
    for (throw, seen), taken in zip(rows.items(), pairs.sum(axis=-1).tolist(), strict=True):
        due = pairs.shape[-1] - taken, taken
        for side, lost, right, armies in zip(_SIDES, throw.losses, due, throw.armies, strict=True):
            ran_out = not engine.minds_armies and (armies or 0) <= engine.game.keep
            if lost not in (None, right) and not (ran_out and armies is not None):
                thrown = " against ".join(map(_text, throw.faces))
                audit.add_impossible(seen, f"{thrown} costs the {side} {right}, not {lost}")
                break
    if engine.lowest_face == 1:
        _check_independence(audit, rows, engine)


def _check_independence(audit: Audit, rows: Mapping[Throw, Seen], engine: Engine) -> None:
    """Given each attack, the defence must do no better than chance. That holds for any policy."""
    rules = engine.game.rules
    attacks, defences = (np.array([throw.faces[side] for throw in rows]) for side in (0, 1))
    meeting, dice = matchup(rules, attacks.shape[1]), defences.shape[1]
    rolls = [meeting.index_of[_roll(throw.faces[0])] for throw in rows]
    times = np.array([seen.times for seen in rows.values()], dtype=np.float64)
    thrown = np.bincount(rolls, times)
    taken = np.bincount(rolls, times * judge_throws(rules, attacks, defences).sum(axis=-1))
    total = statistics.Total()
    for roll in np.flatnonzero(thrown).tolist():
        chances = meeting.replies(dice)[roll] / meeting.reply_ways(dice)
        values = np.arange(len(chances), dtype=np.float64)
        total.add(values, chances, int(thrown[roll]), float(taken[roll]), float(taken[roll]))
    means = total.expected / total.size, total.low / total.size
    finding = Finding(f"{attacks.shape[1]} v {dice} dice", "mean pairs taken", *means, False, None)
    audit.add("pairs", total.test(), lambda _: finding)


def _check_fairness(
    audit: Audit, side: str, pool: Pool, rolls: Mapping[int, Mapping[Roll, Seen]], lowest: int
) -> None:
    shift = 1 - lowest
    faces: Counter[int] = Counter()
    for dice, seen in sorted(rolls.items()):
        throws = sorted_throws(tuple(size + shift for size in pool[:dice]))
        ways = {tuple(face - shift for face in roll): count for roll, count in throws.items()}
        histogram = _histogram(f"{side}'s {counted(dice, 'die', 'dice')}", "throw", ways, seen)
        histogram.check_shape(audit)
        if len(set(pool[:dice])) > 1:
            # Mixed dice, once sorted, do not say which showed what.
            histogram.check_mean(audit, "mean total", np.array(list(map(sum, ways)), dtype=float))
            continue
        for roll, each in seen.items():
            for face in roll:
                faces[face] += each.times
    if faces:
        ways = {(face,): 1 for face in range(lowest, pool[0] + 1)}
        counts: dict[Roll, Seen] = {(face,): Seen(count, 0) for face, count in faces.items()}
        histogram = _histogram(f"{side}'s dice", "face", ways, counts)
        values = np.arange(lowest, pool[0] + 1.0)
        histogram.check_mean(audit, "mean face", values)
        for face in values:
            histogram.check_share(audit, f"face {face:.0f}", values == face, "the chance of a face")


def _histogram(
    subject: str, label: str, ways: Mapping[Roll, int], seen: Mapping[Roll, Seen]
) -> Histogram:
    rolls, weights = list(ways), np.array(list(ways.values()))
    counts, lines = np.array([seen.get(roll, (0, 0)) for roll in rolls]).T
    chances = weights / weights.sum()
    return Histogram(subject, label, lambda at: _text(rolls[at]), counts * 1.0, chances, lines)
