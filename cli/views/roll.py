"""A battle as text: its opening, a line a round, and its ending."""

import shlex
import sys
from dataclasses import fields

from rich.text import Text

from risk_markov.game.judging import Pair
from risk_markov.game.rules import PRESETS, Rules
from risk_markov.play.replaying import Round
from risk_markov.results.phrases import counted, percent

from ..live.battle import Battle
from .game import assumptions
from .roll_dice import loser
from .roll_log import spaced
from .screen import ATTACKER, DEFENDER, Screen

_LUCK = (
    (0.05, "Very lucky for the defender"),
    (0.25, "Lucky for the defender"),
    (0.75, "Ordinary luck"),
    (0.95, "Lucky for the attacker"),
    (2.00, "Very lucky for the attacker"),
)
"""The words for a result whose rank, for the attacker, is below each bound."""


class RoundTable:
    """Lines for the rounds of one battle, in columns whose widths are known in advance."""

    def __init__(self, battle: Battle, width: int = sys.maxsize) -> None:
        self._battle = battle
        rules = battle.game.rules
        pairs = min(len(rules.attack_pool), len(rules.defense_pool))
        digits = len(str(max(rules.attack_pool + rules.defense_pool)))
        longest = {
            "Round": len(f"{sum(battle.start):,}"),
            "Attack": len(spaced(rules.attack_pool)),
            "Defense": len(spaced(rules.defense_pool)),
            "Who loses each pair": pairs * (len("attacker (<), ") + 2 * digits) - 2,
            "Armies": len(_versus(*battle.start)),
            "Conquest": 0,
        }
        widths = [max(len(name), size) for name, size in longest.items()]
        columns = [f"{{{at}:{'><<<>>'[at]}{size}}}" for at, size in enumerate(widths)]
        for spared in (3, 5):  # in a narrow terminal, where the panel says as much
            if len("  ".join(filter(None, columns)).format(*longest)) >= width:
                columns[spared] = ""
        self._format = "  ".join(filter(None, columns)).format
        self.heading = Text(self._format(*longest), "bold")

    def line(self, fought: Round) -> str:
        """The line of the latest round."""
        battle = self._battle
        verdicts = ", ".join(map(_verdict, fought.pairs))
        if len(fought.defense) < dice_allowed(battle.game.rules, fought):
            verdicts += f"; chose {counted(len(fought.defense), 'die', 'dice')}"
        chance = battle.forecast.quick_chance(fought.attackers, fought.defenders)
        return self._format(
            f"{fought.round:,}",
            spaced(fought.attack),
            spaced(fought.defense),
            verdicts,
            _versus(fought.attackers, fought.defenders),
            "" if chance is None else percent(chance, certain=battle.is_over),
        ).rstrip()

    def styled(self, fought: Round) -> Text:
        """`line`, in colour."""
        text = Text(self.line(fought))
        text.highlight_words(["attacker"], ATTACKER)
        text.highlight_words(["defender"], DEFENDER)
        return text


def dice_allowed(rules: Rules, fought: Round) -> int:
    """The most dice that the defender could have rolled."""
    return min(len(rules.defense_pool), fought.defenders + fought.defender_losses)


def print_opening(screen: Screen, battle: Battle) -> None:
    """The armies, the seed and the rules."""
    attackers, defenders = battle.start
    screen.say(
        (counted(attackers, "attacker"), f"bold {ATTACKER}"),
        " against ",
        (counted(defenders, "defender"), f"bold {DEFENDER}"),
        f", seed {battle.seed}.",
    )
    screen.say(assumptions(battle.game), style="dim")
    screen.line()


def print_rounds(battle: Battle) -> None:
    """Fight the battle without delay, and flush a plain line for each round."""
    table = RoundTable(battle)
    sys.stdout.write(table.heading.plain + "\n")
    for fought in battle:
        sys.stdout.write(table.line(fought) + "\n")
        sys.stdout.flush()


def print_ending(battle: Battle, leaving: str) -> None:
    """Who won, with what and how luckily; or, after the words `leaving`, how things stand."""
    attackers, defenders = battle.armies
    if not battle.is_over:
        verdict, style = leaving, ""
        chance = percent(battle.forecast.chance(attackers, defenders))
        remark = f"From here the attacker would conquer {chance} of the time."
    else:
        verdict = "The defender holds" if defenders else "The attacker conquers"
        style, remark = DEFENDER if defenders else ATTACKER, _luck(battle)
    rounds = counted(battle.latest.round if battle.latest else 0, "round")
    left = f"{counted(attackers, 'attacker')} and {counted(defenders, 'defender')}"
    screen = Screen()
    screen.line()
    screen.say((verdict, f"bold {style}"), f" after {rounds}: ", (left, "bold"), " left.")
    screen.say(remark)
    screen.print(f"Replay it: {_command_line(battle)}", style="dim", soft_wrap=True)


def _luck(battle: Battle) -> str:
    rank = battle.forecast.rank(*battle.armies)
    words = next(words for bound, words in _LUCK if rank < bound)
    percentile = percent(rank, 1).removesuffix("%")
    return f"{words}: percentile {percentile} of the attacker's results."


def _command_line(battle: Battle) -> str:
    game = battle.game
    words: list[object] = ["risk-odds", "roll", *battle.start, "--seed", battle.seed]
    for flag, value, usual in (
        ("--policy", game.policy.name, "max"),
        ("--keep", game.keep, 1),
        ("--min-dice", game.min_dice, 1),
    ):
        words += [flag, value] * (value != usual)
    return shlex.join(map(str, [*words, *_rules_flags(game.rules)]))


def _rules_flags(rules: Rules) -> list[str]:
    if preset := next((name for name, each in PRESETS.items() if each == rules), None):
        return ["--rules", preset] * (preset != "classic")
    flags = {
        "attack": ["--attack-dice", rules.attack],
        "defense": ["--defense-dice", rules.defense],
        "attack_bonus": ["--attack-bonus", ",".join(map(str, rules.attack_bonus))],
        "defense_bonus": ["--defense-bonus", ",".join(map(str, rules.defense_bonus))],
        "clamp": ["--clamp"],
        "ties": ["--ties", rules.ties],
    }
    changed = (each.name for each in fields(rules) if getattr(rules, each.name) != each.default)
    return [word for name in changed for word in flags[name]]


def _verdict(pair: Pair) -> str:
    sign = ">" if pair.attacker_wins else "<"
    reason = "tie" if pair.attack == pair.defense else f"{pair.attack}{sign}{pair.defense}"
    return f"{loser(pair)} ({reason})"


def _versus(attackers: int, defenders: int) -> str:
    return f"{attackers:,} v {defenders:,}"
