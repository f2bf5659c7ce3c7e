"""Options that the commands estimate, coverage and plan share."""

from fractions import Fraction
from typing import Annotated

import typer

from patiencelab.cli.options import optional_game
from patiencelab.core.errors import InputError
from patiencelab.core.formatting import counted, significant
from patiencelab.core.parsing import parse_probability

Methods = Annotated[
    list[str] | None,
    typer.Option(
        "--method",
        metavar="M",
        help="An interval method, FILE.py:NAME for your own, or all. Repeat it for more.  "
        "[default: wald, wilson, agresti-coull, jeffreys, clopper-pearson]",
    ),
]
SideOption = Annotated[
    str,
    typer.Option(
        "--side", metavar="both|lower|upper", help="lower gives [bound, 1]; upper, [0, bound]."
    ),
]
StatedChance = Annotated[
    str | None,
    typer.Option("--p", metavar="P", help="A chance of a win, such as 1/13, in place of --game."),
]

NO_CHANCE = "Give the chance of a win: --p 0.05, say, or --game clock."


def stated_chance(
    p: str | None, game: str | None, ranks: str | None, suits: str | None, deck: str | None
) -> tuple[str, Fraction] | None:
    """Return a label and the exact chance that ``--p`` or ``--game`` gives, if either does."""
    if p is not None and game is not None:
        raise InputError("--p and --game each give the chance of a win. Use only one of them.")
    if chosen := optional_game(game, ranks, suits, deck):
        from patiencelab.exact.answers import win_probability

        return f"{chosen.name} on {counted(chosen.deck.size, 'card')}", win_probability(chosen)
    if p is None:
        return None
    chance = parse_probability(p)
    return f"p = {p.strip() if len(p) <= 24 else significant(chance, 6)}", chance


def chance_text(label: str, p: Fraction) -> str:
    """Name a stated chance, adding its value if the label is a game's."""
    return label if label.startswith("p = ") else f"{label}, p = {significant(p, 6)}"
