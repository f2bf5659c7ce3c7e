"""Go through the rows under a header, and give each its name and its entry."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from patiencelab.files.sheets.counts import CountReader
from patiencelab.files.sheets.entries import Entry, EntryReader
from patiencelab.files.sheets.faults import Fault
from patiencelab.files.sheets.grid import (
    MAX_CELLS,
    MAX_ROWS,
    Cell,
    Grid,
    Special,
    is_empty,
    text_at,
    too_many,
)
from patiencelab.files.sheets.layout import Layout
from patiencelab.files.sheets.sheet import SheetOptions
from patiencelab.files.sheets.vocabulary import summary_label
from patiencelab.games.rules import Game

Record = tuple[int, str, Entry]
"""A row's number, its name and its numbers."""


@dataclass
class Remarks:
    """The rows that are bad, those that are left out by their reason, and other notes."""

    faults: list[tuple[int, Fault]] = field(default_factory=list)
    left_out: dict[str, list[int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def leave_out(self, number: int, reason: str) -> None:
        """Note a row that holds no results."""
        self.left_out.setdefault(reason, []).append(number)


def read_records(
    grid: Grid, layout: Layout, game: Game, options: SheetOptions, remarks: Remarks
) -> tuple[list[Record], EntryReader]:
    """Read every row. Equal cells are read once, which makes a long sheet quick."""
    numbers, names, places = [], [], []
    distinct: dict[tuple[Cell, ...], int] = {}
    known_names: dict[str, str] = {}
    for number, name, cells in _rows(grid, layout, options, remarks):
        numbers.append(number)
        names.append(known_names.setdefault(name, name))
        places.append(distinct.setdefault(cells, len(distinct)))
    role_of = layout.role_of()
    counted = [i for i, column in enumerate(layout.value_columns()) if role_of[column] != "result"]
    counts = CountReader(
        (cells[place] for cells in distinct for place in counted),
        separator=grid.separator,
        thousands=options.thousands,
    )
    reader = EntryReader(layout, game, counts, anonymise=options.anonymise)
    entries = [reader.read(cells) for cells in distinct]
    return list(zip(numbers, names, map(entries.__getitem__, places), strict=True)), reader


def _rows(
    grid: Grid, layout: Layout, options: SheetOptions, remarks: Remarks
) -> Iterator[tuple[int, str, tuple[Cell, ...]]]:
    columns, players = layout.value_columns(), layout.roles.get("player", [])
    pick = itemgetter(*columns) if len(columns) > 1 else lambda cells: (cells[columns[0]],)
    header, width = pick(layout.headings), len(layout.headings)
    header_name = " ".join(layout.headings[column] for column in players) or None
    most_rows = layout.row + MAX_CELLS // len(columns)
    merged = _merged_names(grid, players)
    for number, cells in grid.rows():
        if number <= layout.row:
            if number < layout.row and not is_empty(cells):
                _above_header(number, cells, layout, options, remarks)
            continue
        if number > most_rows:
            raise too_many(MAX_CELLS, "cells")
        if len(cells) != width:
            if grid.separator and _overflows(cells, width, grid.separator):
                cause = "it has more cells than the header (put quotes round one like 1,200)"
                remarks.faults.append((number, Fault(cause)))
                continue
            cells = [*cells, *[""] * (width - len(cells))]
        values = pick(cells)
        name = _name(number, cells, players, merged, remarks)
        if not name and is_empty(values):
            if not is_empty(cells):
                remarks.leave_out(number, "no results")
        elif (
            values == header
            and any(header)
            and (name == header_name or not layout.holds_results(cells))
        ):
            remarks.leave_out(number, "the header again")
        else:
            yield number, name, values


def _above_header(
    number: int, cells: Sequence[Cell], layout: Layout, options: SheetOptions, remarks: Remarks
) -> None:
    looks_like_results = layout.holds_results(cells) and not summary_label(text_at(cells, 0))
    if looks_like_results and options.header_row is None:
        cause = (
            "it looks like results, but lies above the header "
            f"(move it down, or skip it with --header-row {layout.row})"
        )
        remarks.faults.append((number, Fault(cause)))
    else:
        remarks.leave_out(number, "above the header")


def _overflows(cells: Sequence[Cell], width: int, separator: str) -> bool:
    """Tell whether a separator inside a cell may have pushed the others to the right."""
    if len(cells) <= width:
        return False
    line = ",".join(map(str, cells))
    split_number = separator == "," and re.search(r"(^|,)[1-9]\d{0,2},\d{3},", line)
    return bool(split_number) or not is_empty(cells[width:])


def _merged_names(grid: Grid, players: list[int]) -> dict[tuple[int, int], Cell]:
    """Give a merged name to every row that it spans. A merged count stays in its first row."""
    spans = {(m.rows.start, m.column): m.rows for m in grid.merges if m.column in players}
    if sum(map(len, spans.values())) > MAX_ROWS:
        raise too_many(MAX_ROWS, "rows")
    return {
        (row, column): text_at(cells, column)
        for number, cells in (grid.rows() if spans else ())
        for column in players
        for row in spans.get((number, column), ())[1:]
    }


def _name(
    number: int,
    cells: Sequence[Cell],
    players: list[int],
    merged: dict[tuple[int, int], Cell],
    remarks: Remarks,
) -> str:
    """Without a column of players, the only name that a row can have is a label like Total."""
    if not players:
        label = text_at(cells, 0)
        return label if label[:1].isalpha() and summary_label(label) == "total" else ""
    name = ""
    for column in players:
        cell = merged.get((number, column), cells[column]) if merged else cells[column]
        if isinstance(cell, Special):
            if not cell.text:
                remarks.faults.append((number, Fault(f"the name is {cell.what}")))
            cell = cell.text or "?"
        name = f"{name} {cell.strip()}" if name else cell
    return name.strip()
