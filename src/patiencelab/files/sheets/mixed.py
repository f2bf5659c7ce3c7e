"""Refuse a sheet that holds several games, whose results must not be added up."""

import re
from collections.abc import Iterable

from patiencelab.core.errors import InputError
from patiencelab.core.formatting import listed
from patiencelab.files.sheets.columns import chosen_roles, parse_choices
from patiencelab.files.sheets.grid import Grid, Row, column_letter, text_at
from patiencelab.files.sheets.layout import Layout
from patiencelab.files.sheets.sheet import SheetOptions

_GAME = re.compile(
    r"(?:solitaire )?(?:(clock|frustration)(?: patience| solitaire)?|mod(?:ulo)?[ -]?(\d{1,6}))"
)


def require_one_game(grid: Grid, layout: Layout, options: SheetOptions) -> None:
    """Look for the names of games in the columns that are neither read nor ignored on purpose."""
    chosen = chosen_roles(layout.headings, parse_choices(options.columns)) or {}
    unread = set(range(len(layout.headings))) - {*layout.role_of(), *chosen.get("ignore", ())}
    # Only a column that names a game near the top is worth a pass through the whole sheet.
    columns = {column for column, _ in _games(grid.top, layout, unread)}
    found = _games(grid.rows(), layout, columns) if columns else set()
    for column in sorted(columns):
        if len(games := sorted(game for place, game in found if place == column)) > 1:
            letter = column_letter(column)
            raise InputError(
                f"Column {letter} names several games, such as {listed(games[:2])}, whose results "
                "cannot be added up. Give each game a sheet of its own. If every row is of the "
                f"same game, give --column ignore={letter}."
            )


def _games(rows: Iterable[Row], layout: Layout, columns: set[int]) -> set[tuple[int, str]]:
    return {
        (column, match[1] or f"mod{match[2]}")
        for number, cells in rows
        if number > layout.row
        for column in columns
        if (text := text_at(cells, column)) and (match := _GAME.fullmatch(text.lower()))
    }
