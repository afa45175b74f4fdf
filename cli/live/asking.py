"""Table mode's questions. They go to standard error, which leaves the output a clean log."""

import io
import sys
from collections.abc import Iterator

import click

from risk_markov.base.errors import RiskError
from risk_markov.battle.game import Game

from ..arguments import parse_armies, parse_battle, without_versus

_LEAVING = ("q", "quit", "exit")
_STARTING_OVER = ("a", "abandon")


def asked_battles(game: Game) -> Iterator[tuple[int, int]]:
    """The armies of one battle after another, until the player leaves."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    click.echo("Give the armies of each battle, one by one or as 10 8. q quits.", err=True)
    attackers = None
    while (answer := _ask("Defenders: " if attackers else "\nAttackers: ")) not in _LEAVING:
        words = without_versus([answer])
        try:
            if answer in _STARTING_OVER:
                attackers = None
            elif len(words) > 1:
                yield game.check_armies(*parse_battle(words, "10 8"))
                attackers = None
            elif words and attackers:
                yield game.check_armies(attackers, parse_armies(answer, "defenders"))
                attackers = None
            elif words:
                attackers, _ = game.check_armies(parse_armies(answer, "attackers"), 1)
        except RiskError as error:
            complain(error)


def complain(error: RiskError) -> None:
    """Say what was wrong with an answer."""
    click.echo(f"{error} Try again.", err=True)


def _ask(question: str) -> str:
    click.echo(question, nl=False, err=True)
    line = sys.stdin.readline() if sys.stdin else ""
    if not (line and sys.stdin.isatty()):
        click.echo(err=True)  # no Enter was echoed
    return line.lstrip("\ufeff").strip().lower() if line else _LEAVING[0]
