"""The roles that headings leave open, settled by the first cells and by the other columns."""

import re
from collections.abc import Collection
from itertools import pairwise

from risk_markov.base.errors import RiskError, quote
from risk_markov.verification.reading import numbers
from risk_markov.verification.reading.roles import ENDINGS, role_of, words_of
from risk_markov.verification.reading.table import Table

_WINS = {"win?", "wins?", "wins", "win_rate", "win_percent"}
_COUNTS = {"count", "count?"}
_SEVERAL_DICE = re.compile(r"[\[(].*|\d{1,2}(\s*[ ,;|/-]\s*\d{1,2})+")
_TWO_NUMBERS = re.compile(r"\d[.,]?[^\d.,]+\d")
_PACKED_DICE = re.compile(r"\d{2,5}")


def guess_roles(table: Table, taken: Collection[int], supplied: set[str]) -> dict[int, str]:
    """The role of each column that has one. The caller has `taken` some, and `supplied` roles."""
    sample = table.sample()
    if not sample:
        raise RiskError("There are no data: the heading has no rows under it.")
    named = {
        at: role
        for at, heading in enumerate(table.heading)
        if at not in taken and (role := role_of(heading))
    }
    for at, heading in enumerate(table.heading):
        if at not in taken and _holds_battles(heading, [row[at] for row in sample]):
            named[at] = "battle"
    present = {*named.values(), *supplied}

    def cells_of(*names: str) -> list[str]:
        columns = [at for at, name in named.items() if name in names]
        return [numbers.tidy(row[at]) for at in columns for row in sample]

    def settle(at: int, name: str) -> str | None:
        match name:
            case "attack?" | "defense?":
                armies = "attackers" if name == "attack?" else "defenders"
                are_dice = any(map(_SEVERAL_DICE.fullmatch, cells_of("attack?", "defense?")))
                return name[:-1] if are_dice or armies in named.values() else armies
            case "attack_dice?" | "defense_dice?":
                cells = cells_of("attack_dice?", "defense_dice?")
                are_faces = any(
                    _SEVERAL_DICE.fullmatch(c) or _PACKED_DICE.fullmatch(c) for c in cells
                )
                return name.split("_")[0] if are_faces else name[:-1]
            case "count?":
                has_rival = "count" in present or "trials" in named.values()
                return None if has_rival or _numbers_the_rows(cells_of(name)) else "count"
            case "probability?" if not present & {*ENDINGS}:
                return None if present & _WINS else "win_rate"
            case "win?" | "wins?" | "loss?" | "losses?":
                return _wins_role(name[:-1], table.heading[at], cells_of(name), present)
        return name.removesuffix("?")

    return {at: role for at, name in named.items() if (role := settle(at, name))}


def _holds_battles(heading: str, cells: list[str]) -> bool:
    """Whether a column gives both starting armies, and not results, dice or a running number."""
    words = {*words_of(heading)}
    if words & {"left", "losses", "winner", "score", "dice", "roll"}:
        return False
    if words in ({"battle"}, {"matchup"}):
        return any(map(_TWO_NUMBERS.search, cells))  # so that an odd way to write it is reported
    first = numbers.tidy(cells[0])
    return "x" not in first and numbers.BATTLE.fullmatch(first) is not None  # 0x12 is a seed


def _numbers_the_rows(cells: list[str]) -> bool:
    steps = sum(a.isdecimal() and b == str(int(a[:18]) + 1) for a, b in pairwise(cells))
    return steps > max(1, len(cells) / 2)


def _wins_role(name: str, heading: str, cells: list[str], present: set[str]) -> str:
    """Whether a column says who won, counts the wins, or gives their rate."""
    won, plural = name.startswith("win"), name in ("wins", "losses")
    if not won and "defender" not in words_of(heading) and not present & _WINS:
        raise RiskError(
            f"The column {quote(heading)} could count armies or battles. Say which with "
            "--column attacker_losses=NAME, --column losses=NAME or --column ignore=NAME."
        )
    winner, counts, rate = (
        ("attacker_won", "wins", "win") if won else ("defender_won", "losses", "loss")
    )
    if all(cell in numbers.TRUTHS for cell in cells):
        has_trials = "trials" in present or (plural and present & _COUNTS)
        if not has_trials or not any(map(numbers.is_number, cells)):
            return winner
    elif present & {*ENDINGS} and not present & {"trials", *_COUNTS}:
        return winner  # so that the odd cell is reported
    if not all(map(str.isdecimal, cells)):
        is_rate = any(re.search(r"%|^0[.,]\d*[1-9]", cell) for cell in cells)
        return counts if plural and not is_rate else f"{rate}_rate"
    if not plural and all(int(cell[:9]) <= 100 for cell in cells):
        raise RiskError(
            f"The column {quote(heading)} could hold counts or percentages. Say which with "
            f"--column {counts}=NAME or --column {rate}_percent=NAME."
        )
    return counts
