"""What a heading means. It is cut into words, so their order, case and joints do not matter."""

import re
import unicodedata
from functools import lru_cache

DISTRIBUTIONS = (
    "attackers_left",
    "defenders_left",
    "attacker_losses",
    "defender_losses",
    "attackers_left_if_win",
    "defenders_left_if_loss",
)
MOMENTS = tuple(f"{name}_{moment}" for name in DISTRIBUTIONS for moment in ("mean", "std"))
ENDINGS = (*DISTRIBUTIONS[:4], "winner", "attacker_won", "defender_won")
RATES = ("wins", "win_rate", "win_percent", "losses", "loss_rate", "loss_percent")
SETTINGS = ("policy", "rules", "keep", "min_dice")
DICE = ("attack", "defense", "attack_dice", "defense_dice")

ARMIES = ("attackers", "defenders", "battle")

ROLES = (*ARMIES, *ENDINGS, "count", "trials", *RATES, *MOMENTS, *DICE, *SETTINGS)
"""What `columns` may name."""

_SYNONYMS = {
    "attacker": "a att atk atks attk attack attacks attackers attacking offense offence",
    "defender": "d def defs defense defence defend defenders defending",
    "left": "remaining remain remains rem survivors survivor surviving survived final end ending "
    "after alive",
    "losses": "lost casualties dead deaths loses",
    "win": "won victory conquest conquered conquers success captured winning",
    "loss": "lose fail failed failure defeat",
    "wins": "victories conquests successes",
    "rate": "chance chances probability prob p fraction frac odds ratio share proportion",
    "percent": "pct percentage perc",
    "mean": "avg average expected",
    "std": "sd stdev stddev dev deviation sigma",
    "count": "counts freq frequency occurrences weight times tally",
    "trials": "runs games battles simulations sims samples iterations reps",
    "winner": "victor result outcome",
    "policy": "strategy",
    "rules": "edition ruleset",
    "dice": "die",
    "roll": "rolls throw throws faces face",
    "": "armies army troops units soldiers num number no of the start starting initial init size "
    "if on when given standard total n before",
}
_WORDS = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}

# Names with a "?" are settled by what the column holds; see guessing.py.
_MEANINGS = {
    "attackers": "attacker, attacker count",
    "defenders": "defender, defender count",
    "attackers_left": "attacker left",
    "defenders_left": "defender left",
    "attacker_losses": "attacker losses, attacker loss",
    "defender_losses": "defender losses, defender loss",
    "attackers_left_if_win": "attacker left win, attacker left wins",
    "defenders_left_if_loss": "defender left loss, defender left win, defender left wins",
    "winner": "winner",
    "count": "count",
    "trials": "trials, trials count",
    "win?": "win, attacker win",
    "wins?": "wins, attacker wins, win count, attacker win count",
    "win_rate": "win rate, attacker win rate, attacker rate, wins rate, attacker wins rate",
    "win_percent": "win percent, attacker win percent, wins percent, attacker wins percent, "
    "win rate percent, attacker win rate percent, attacker percent",
    "loss?": "loss, defender win",
    "losses?": "losses, defender wins, defender win count",
    "loss_rate": "loss rate, defender win rate, defender rate, defender wins rate",
    "loss_percent": "loss percent, defender win percent, defender wins percent, "
    "defender win rate percent, loss rate percent, defender percent",
    "probability?": "rate, percent, rate percent",
    "attack_dice?": "attacker dice, attacker dice count",
    "defense_dice?": "defender dice, defender dice count",
    "attack": "attacker roll, attacker dice roll",
    "defense": "defender roll, defender dice roll",
    "policy": "policy, defender policy",
    "rules": "rules",
    "keep": "keep",
    "min_dice": "min dice",
}
_BARE = {
    "n": "count?",
    "total": "trials",
    "attack": "attack?",
    "defense": "defense?",
    "defence": "defense?",
}
_ROLES = {
    frozenset(words.split()): role for role, ways in _MEANINGS.items() for words in ways.split(",")
}
_VOCABULARY = sorted({*_WORDS, *(word for words in _ROLES for word in words), "mean", "std"})
_JOINED = [word for word in sorted(_VOCABULARY, key=len, reverse=True) if len(word) > 2]


@lru_cache(maxsize=1024)
def words_of(heading: str) -> tuple[str, ...]:
    """The words of a heading, each in its one spelling, less those that say nothing."""
    text = unicodedata.normalize("NFKC", heading[:200]).replace("%", " percent ")
    found = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    meanings = (_WORDS.get(part, part) for word in found for part in _unjoined(word) or [word])
    return tuple(filter(None, meanings))


@lru_cache(maxsize=1024)
def role_of(heading: str) -> str | None:
    """The role that a heading names, if it names one."""
    if bare := _BARE.get(heading.strip().lower()):
        return bare
    words = set(words_of(heading))
    if moments := words & {"mean", "std"}:
        role = f"{_ROLES.get(frozenset(words - moments))}_{max(moments)}"
        return role if role in MOMENTS else None
    if numbers := words & set("12345"):  # a column for each die: a1, a2, attack_die_3
        owner = " ".join(words - numbers - {"dice", "roll"})
        return {"attacker": "attack", "defender": "defense"}.get(owner)
    role_name = _ROLES.get(frozenset(words))
    return None if role_name in DISTRIBUTIONS[4:] else role_name


@lru_cache(maxsize=1024)
def _unjoined(word: str) -> list[str]:
    """The known words that "attackersleft" is made of; none if it is not made of such."""
    if word in _VOCABULARY:
        return [word]
    for first in _JOINED:
        rest = word.removeprefix(first)
        if 2 < len(rest) < len(word) and _unjoined(rest):
            return [first, *_unjoined(rest)]
    return []
