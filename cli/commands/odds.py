from typing import TYPE_CHECKING

import click

from ..arguments import parse_battle
from ..options import format_option, game_options

if TYPE_CHECKING:
    from risk_markov.battle.game import Game


@click.command("odds", short_help="The odds of a battle or a path; the word may be left out.")
@click.argument("armies", nargs=-1, metavar="ATTACKERS DEFENDERS...")
@game_options
@click.option("--distribution", is_flag=True, help="Show the chance of every ending.")
@click.option("--exact", is_flag=True, help="Give the answer as fractions.")
@format_option()
def command(
    armies: tuple[str, ...], game: "Game", distribution: bool, exact: bool, output_format: str
) -> None:
    """The chance of conquest, and the armies left afterwards.

    ATTACKERS counts every army on the attacking territory.

    \b
    Examples:
      risk-odds 10 8
      risk-odds 50 50 --policy ger --distribution
      risk-odds 20 12 --rules risiko --keep 5
      risk-odds 5 2 --exact --json
    """
    from risk_markov.battle.solving import solve_game, solve_game_exactly

    from ..views.odds import show_odds

    battle = parse_battle(armies, "risk-odds 10 8")
    odds = solve_game_exactly(game, *battle) if exact else solve_game(game, *battle)
    show_odds(odds, game, output_format, distribution=distribution)
