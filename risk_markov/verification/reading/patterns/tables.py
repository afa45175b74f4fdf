"""The table that some patterns make of a text."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from risk_markov.base.errors import RiskError
from risk_markov.verification.reading.formats.markup import undressed
from risk_markov.verification.reading.given import Given
from risk_markov.verification.reading.patterns import rounds
from risk_markov.verification.reading.patterns.matching import (
    Match,
    fitted,
    groups_in,
    matches_in,
    no_match,
    split_number,
)
from risk_markov.verification.reading.patterns.rows import rows_of
from risk_markov.verification.reading.patterns.syntax import Pattern
from risk_markov.verification.reading.table import SAMPLED_ROWS, Row, Table
from risk_markov.verification.reading.transcripts.ledger import WITH_DICE, WITHOUT_DICE, Ledger
from risk_markov.verification.reading.transcripts.slots import are_endings
from risk_markov.verification.reading.transcripts.sums import on_held_back
from risk_markov.verification.reading.words import (
    ARMIES,
    DICE,
    FIGURES,
    LEFT,
    LOSSES,
    OUTCOMES,
    SHARES,
    THROWS,
    WINNERS,
)

_PLAINLY = 4
"""Armies must follow from the last so many times as often as not, to be those of rounds."""


def pattern_table(start: str, blocks: Iterator[str], given: Given) -> Table:
    """`start` is the first block of the text. The patterns may spell its markup or not."""
    plain = undressed(start)
    patterns, found = fitted(given.patterns, plain)
    if plain != start and (as_written := fitted(given.patterns, start))[1] > found:
        patterns, text = as_written[0], chain([start], blocks)
    else:
        start, text = plain, chain([plain], map(undressed, blocks))
    heading = [*dict.fromkeys(role for each in patterns for role in each.roles)]
    table = Table(
        "the pattern's matches", heading, iter(()), question=split_number(patterns, start)
    )
    if _are_whole_rows(patterns):  # the quick way, for a long log
        table.heading = patterns[0].roles
        table.rows = groups_in(text, patterns[0].regex, table.notes)
    else:
        matches = matches_in(text, patterns, table)
        sample = [*islice(matches, SAMPLED_ROWS)]
        if _tell_rounds(patterns, sample, given):
            table.heading = [*(WITH_DICE if THROWS[0] in heading else WITHOUT_DICE)]
            table.rows = _round_rows(sample, matches, {*heading}, given, table)
            table.is_of_rounds = True
        else:
            _check_one_kind(patterns, {*heading})
            table.question = table.question or _if_battles_lack_results(sample, given)
            table.rows = rows_of(chain(sample, matches), patterns, heading, given)
    if not table.sample():
        raise no_match(given.patterns[-1])
    return table


def _if_battles_lack_results(sample: Sequence[Match], given: Given) -> str:
    """What to ask on a failure, if armies come twice in a row. Runs may have gone on together."""
    roles = [{role for role, _ in each.cells} for each in sample]
    for match, own, below in zip(sample, roles, roles[1:], strict=False):
        is_a_battle = own - {"trials"} == {*ARMIES} and not any(e[1:] for _, e in match.cells)
        if is_a_battle and own == below and "table" not in given.values:
            return (
                f"The figures do not fit, but the battle in line {match.line} has no result before "
                "the next. Each result goes with the last armies. If runs are interleaved, sort "
                "their lines or take one run at a time. If not, give `table=1`."
            )
    return ""


def _are_whole_rows(patterns: Sequence[Pattern]) -> bool:
    """Whether each match is a row as it stands, and owes nothing to the one before."""
    first, roles = patterns[0], {*patterns[0].roles}
    is_a_course = roles >= {*THROWS} and not roles.isdisjoint(OUTCOMES)
    is_a_course &= roles.isdisjoint(ARMIES) or not roles.isdisjoint(LEFT)
    is_a_course |= roles >= {*LEFT} and roles <= rounds.ROLES
    is_plain = all(each.is_plain for each in first.fields)
    return is_plain and not (patterns[1:] or first.repeated or is_a_course)


def _tell_rounds(patterns: Sequence[Pattern], sample: Sequence[Match], given: Given) -> bool:
    """Whether matches tell battles round by round: by dice, or by armies that fall in turn."""
    roles = {role for each in patterns for role in each.roles}
    if not roles <= rounds.ROLES or any(each.repeated for each in patterns):
        return False
    if not roles.isdisjoint(THROWS) or not roles >= {*LEFT}:
        return roles >= {*THROWS}
    if roles >= {*DICE}:
        return True
    ledger = Ledger(given, roles)
    said = [rounds.statement_of(each, given.game) for each in sample]
    states = [(each.left[0], each.left[1]) for each in said if len(each.left) == 2]
    if roles.isdisjoint(LOSSES) and are_endings(states):
        return False
    rows = [cells for _, cells in ledger.rows(rounds.rounds_of(said, ledger.is_over))]
    is_small = all(sum(each.losses.values()) <= 3 for each in said)
    is_one_round = len(rows) == 1 and any(each.losses for each in said) and _is_whole(*rows[0])
    return is_one_round or (
        bool(rows) and is_small and ledger.went_on > _PLAINLY * ledger.broke_off
    )


def _is_whole(*cells: str) -> bool:
    attack, defense, *lost = map(int, cells)
    return sum(lost) == min(attack, defense)


def _round_rows(
    sample: Sequence[Match], rest: Iterator[Match], roles: set[str], given: Given, table: Table
) -> Iterator[Row]:
    ledger, first = Ledger(given, roles), [rounds.statement_of(e, given.game) for e in sample]
    said = chain(first, (rounds.statement_of(each, given.game) for each in rest))
    is_over = rounds.ends_by_dice(first, given.game) if THROWS[0] in roles else ledger.is_over
    yield from ledger.rows(rounds.rounds_of(said, is_over))
    table.miscount = ledger.miscount
    if not ledger.is_judged:
        table.notes.append("It gives no losses, so how rounds are judged is not checked.")
    elif not roles.isdisjoint(LEFT):
        table.notes.append(ledger.note)
    table.notes += on_held_back(ledger.held_back, given.game) if not ledger.miscount else []
    if not (roles.isdisjoint(WINNERS) or ledger.toll.has_winners_of_pairs):
        table.notes.append("The winners that it names are not checked.")
    if roles.isdisjoint((*THROWS, *DICE)):
        table.notes.append("Each side is taken to throw all its dice.")


def _check_one_kind(patterns: Sequence[Pattern], roles: set[str]) -> None:
    """Patterns make one table, where a battle's figure would take the dice or the outcome above."""
    has_both = roles & {*ARMIES} and roles & {*DICE}
    has_both = has_both or (roles & {*OUTCOMES} and roles & {*FIGURES} - {*SHARES})
    if has_both and (patterns[1:] or patterns[0].repeated):
        raise RiskError(
            "The patterns describe several kinds of result. Check battles, rounds and "
            "distributions one at a time, each with its own patterns."
        )
