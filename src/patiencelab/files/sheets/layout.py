"""Find a grid's header, and work out how the results are laid out under it."""

from collections.abc import Sequence
from dataclasses import dataclass

from patiencelab.core.formatting import listed
from patiencelab.files.sheets.columns import (
    COUNTS,
    LAWS,
    Roles,
    chosen_roles,
    parse_choices,
    suggested_roles,
)
from patiencelab.files.sheets.grid import Cell, Grid, Row, column_letter, text_at
from patiencelab.files.sheets.sheet import SheetOptions
from patiencelab.files.sheets.vocabulary import (
    heading_role,
    name_columns,
    outcome,
    says_won_or_lost,
    words,
)

TALLY, ROW_PER_GAME, COLUMN_PER_GAME = "tally", "one row per game", "one column per game"
_MOST_SEARCHED = 50_000


@dataclass(frozen=True)
class Layout:
    """A header and the roles of its columns. With a ``doubt``, the sheet must not be read."""

    row: int
    headings: Sequence[str]
    kind: str
    roles: Roles
    score: int
    doubt: str | None

    def role_of(self) -> dict[int, str]:
        """Map each column that is read to its role."""
        return {column: role for role, columns in self.roles.items() for column in columns}

    def value_columns(self) -> list[int]:
        """List the columns that hold results, from left to right."""
        return sorted(column for column, role in self.role_of().items() if role != "player")

    def holds_results(self, cells: Sequence[Cell]) -> bool:
        """Tell whether a row looks like results under this header, rather than like words."""
        if self.kind == TALLY:
            columns = [column for role in COUNTS for column in self.roles.get(role, ())]
            return all(text_at(cells, column)[:1].isdigit() for column in columns)
        return outcome(text_at(cells, self.roles["result"][0])) is not None


def find_layout(grid: Grid, options: SheetOptions) -> Layout | None:
    """Return the most convincing header above the first results; None if no row can be one."""
    choices = parse_choices(options.columns)
    rows = grid.top
    if options.header_row == 0:
        rows = [(0, [""] * max((len(cells) for _, cells in rows), default=0)), *rows]
    best: Layout | None = None
    searched = 0
    for place, (number, cells) in enumerate(rows):
        if options.header_row not in (None, number) or searched > _MOST_SEARCHED:
            continue
        headings = [text_at(cells, column) for column in range(len(cells))]
        searched += sum(map(bool, headings))
        chosen = chosen_roles(headings, choices)
        found = None if chosen is None else _layout(number, headings, chosen, rows[place + 1 :])
        if best and best.holds_results(cells) and not (found and _names_players(found)):
            break
        if found and options.header_row is None and _is_results(found, rows[place + 1 :]):
            break
        if found and (best is None or found.score > best.score):
            best = found
    return best


def _names_players(layout: Layout) -> bool:
    """Tell a heading such as Team or Your name from a name such as Team A."""
    headings = (layout.headings[column] for column in layout.roles.get("player", ()))
    return any(
        heading_role(text) and (len(words(text)) == 1 or "name" in words(text)) for text in headings
    )


def _is_results(layout: Layout, below: Sequence[Row]) -> bool:
    """Tell whether a supposed header is the first row of results in a sheet without one."""
    if _names_players(layout):
        return False
    if layout.kind == TALLY:
        firsts = [layout.roles[role][0] for role in COUNTS if role in layout.roles]
        if layout.holds_results(layout.headings):
            return True
    else:
        firsts = layout.roles["result"][:1]
        if layout.kind == ROW_PER_GAME and outcome(layout.headings[firsts[0]]) is not None:
            return not says_won_or_lost(layout.headings[firsts[0]]) or _won_or_lost(
                below, firsts[0]
            )
    return all(says_won_or_lost(layout.headings[i]) and _won_or_lost(below, i) for i in firsts)


def _filled(rows: Sequence[Row], column: int) -> list[str]:
    return [text for _, cells in rows[:30] if (text := text_at(cells, column))]


def _won_or_lost(rows: Sequence[Row], column: int) -> bool:
    texts = _filled(rows, column)
    return 2 * sum(map(says_won_or_lost, texts)) > len(texts)


def _layout(row: int, headings: list[str], chosen: Roles, below: Sequence[Row]) -> Layout | None:
    suggested, outright = suggested_roles(headings, chosen)
    found = suggested | chosen
    kind, roles = _results(found, chosen, headings, below)
    if kind is None:
        return None
    taken = {column for columns in (*roles.values(), *chosen.values()) for column in columns}
    if players := chosen.get("player") or _players(found, outright, headings, taken, below):
        roles = {"player": players} | roles
    score = sum(
        len(found[role]) * (3 if role in outright else 1) for role in found if role != "other"
    )
    score += sum(map(bool, headings)) > 1
    doubt = _doubt(kind, roles, chosen)
    if kind == ROW_PER_GAME and "games" in outright | set(chosen):
        doubt = (
            f"Column {column_letter(found['games'][0])} counts games, but no column counts wins. "
            "Name one with --column wins=COLUMN. If each row is one game, give "
            f"--column ignore={column_letter(found['games'][0])}."
        )
    if kind == COLUMN_PER_GAME and "result" not in chosen:
        others = (i for i in range(len(headings)) if i not in taken and i not in players)
        if strays := [column_letter(i) for i in others if _won_or_lost(below, i)]:
            doubt = (
                f"There are wins and losses under {listed(strays)}, where no heading numbers a "
                f"game. Number it, or give --column ignore={strays[0]}."
            )
    return Layout(row, headings, kind, roles, score, doubt)


def _results(
    found: Roles, chosen: Roles, headings: list[str], below: Sequence[Row]
) -> tuple[str | None, Roles]:
    """Choose the layout, and the columns that hold its numbers."""
    counts = {role: found[role] for role in COUNTS if role in found}
    laws = {role: found[role] for role in LAWS if role in found}
    if "result" in chosen:
        checks = {role: chosen[role] for role in COUNTS if role in chosen}
        if len(chosen["result"]) > 1:
            return COLUMN_PER_GAME, {"result": chosen["result"]} | checks
        return ROW_PER_GAME, {"result": chosen["result"]} | laws
    numbered = found.get("numbered", [])
    bare = [headings[column] for column in numbered if headings[column].isdecimal()]
    if len(bare) == 1 or any(int(text[:9]) != place for place, text in enumerate(bare, 1)):
        # Bare numbers head games only as 1, 2, 3 and so on; otherwise they are years, or results.
        numbered = [column for column in numbered if not headings[column].isdecimal()]
    if _are_games(numbered, below, has_rival=len(counts) > 1 or "result" in found):
        return COLUMN_PER_GAME, {"result": numbered} | counts
    if counts and "games" not in counts and "total" in found and "result" not in found:
        counts = {"games": found["total"]} | counts
    if len(counts) > 1:
        return TALLY, counts
    if "result" in found:
        return ROW_PER_GAME, {"result": found["result"]} | laws
    if "wins" in counts and _asks_won(headings[counts["wins"][0]], below, counts["wins"][0]):
        return ROW_PER_GAME, {"result": counts["wins"]} | laws
    return None, {}


def _are_games(columns: list[int], below: Sequence[Row], *, has_rival: bool) -> bool:
    known = [outcome(text) is not None for column in columns for text in _filled(below, column)]
    if has_rival:
        return len(columns) > 1 and bool(known) and sum(known) >= 0.9 * len(known)
    return any(known) or (len(columns) > 1 and not known)


def _asks_won(heading: str, below: Sequence[Row], column: int) -> bool:
    """``Won`` may head single games, but ``Wins`` above numbers is a tally that lacks its games."""
    said = set(words(heading))
    if said & {"won", "win", "w", "gewonnen", "success"} and not said & {"games", "many", "number"}:
        return True
    return any(outcome(text) is not None and text.isalpha() for text in _filled(below, column))


def _players(
    found: Roles, outright: set[str], headings: list[str], taken: set[int], below: Sequence[Row]
) -> list[int]:
    """Without a heading that says so, the names are the first words to the left of the results."""
    kinds = [kind for kind in ("player", "group", "identifier") if kind in found]
    if kinds:
        columns = found[next((kind for kind in kinds[:2] if kind in outright), kinds[0])]
        return name_columns({column: headings[column] for column in columns})
    for column in range(min(taken)):
        texts = _filled(below, column)
        if heading_role(headings[column]) is None and any(map(str.isalpha, "".join(texts))):
            return [column]
    return []


def _doubt(kind: str, roles: Roles, chosen: Roles) -> str | None:
    for role, columns in roles.items():
        if len(columns) > 1 and role != "player" and (role, kind) != ("result", COLUMN_PER_GAME):
            letters = [column_letter(column) for column in columns]
            return (
                f"Columns {listed(letters)} could each hold the {role}. "
                f"Choose one, as in --column {role}={letters[0]}."
            )
    if unused := [role for role in chosen if role not in (*roles, "ignore", "games")]:
        return f"This layout ({kind}) has no use for {listed(unused)}. Leave out that --column."
    if kind == COLUMN_PER_GAME and "player" not in roles and "result" not in chosen:
        return "No column names the players. Choose one, as in --column player=A."
    return None
