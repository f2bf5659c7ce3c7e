"""Pick the cases that a chapter is about."""

from patiencelab.study.context import Case, Context


def distinct_games(context: Context) -> list[Case]:
    """Return the first case of each game, for chapters that depend on the rules alone."""
    first: dict[str, Case] = {}
    for case in context.cases:
        first.setdefault(case.game_label, case)
    return list(first.values())
