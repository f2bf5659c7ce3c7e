"""Pick the cases that a chapter is about."""

from patiencelab.games.rules import Game
from patiencelab.study.context import Case, Context


def distinct_games(context: Context) -> list[Case]:
    """Return the first case of each game, for chapters that depend on the rules alone."""
    first: dict[Game, Case] = {}
    for case in context.cases:
        first.setdefault(case.game, case)
    return list(first.values())
