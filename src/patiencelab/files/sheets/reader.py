"""Read a class's sheet into each player's games and wins."""

import unicodedata
from collections import Counter
from itertools import takewhile
from pathlib import Path

from patiencelab.core.errors import InputError, LimitError, quoted
from patiencelab.core.formatting import counted
from patiencelab.core.parsing import MAX_COUNT
from patiencelab.core.progress import track
from patiencelab.files.sheets.columns import LAWS, parse_choices
from patiencelab.files.sheets.entries import EntryReader
from patiencelab.files.sheets.faults import Fault, bad_rows, rows_text
from patiencelab.files.sheets.grid import column_letter
from patiencelab.files.sheets.layout import COLUMN_PER_GAME, ROW_PER_GAME, Layout
from patiencelab.files.sheets.mixed import require_one_game
from patiencelab.files.sheets.records import Record, Remarks, read_records
from patiencelab.files.sheets.sheet import Column, Player, Sheet, SheetOptions
from patiencelab.files.sheets.source import find_results, load
from patiencelab.files.sheets.totals import without_totals
from patiencelab.games.rules import Game

_MOST_MERGE_NOTES = 10


def read_sheet(path: Path, game: Game, options: SheetOptions | None = None) -> Sheet:
    """Read a CSV, TSV, xlsx or ods file of results, or raise one error that names every bad row."""
    options = options or SheetOptions()
    parse_choices(options.columns)
    content = load(path)
    try:
        with track("Reading the sheet"):
            return _read(content, game, options)
    except InputError as error:
        raise type(error)(f"{'The sheet' if options.anonymise else path}: {error}") from None


def _read(content: bytes, game: Game, options: SheetOptions) -> Sheet:
    grid, layout, notes = find_results(content, options)
    _require_own_laws(layout, game)
    require_one_game(grid, layout, options)
    remarks = Remarks(notes=notes)
    records, reader = read_records(grid, layout, game, options, remarks)
    named = "player" in layout.roles and any(name for _, name, _ in records)
    if options.totals:
        records = without_totals(records, reader, remarks, named=named)
    records = _played(records, layout, remarks, named=named, fill_down=options.fill_down)
    if remarks.faults:
        raise bad_rows(remarks.faults)

    row_games, row_wins = [r[2].games for r in records], [r[2].wins for r in records]
    games, wins = sum(row_games), sum(row_wins)
    _require_games(records, layout, games, wins)
    players, merges = _players(records, layout, anonymise=options.anonymise)
    if reader.counts.example:
        notes.append(f"Thousands are separated: {reader.counts.example}.")
    for reason, numbers in remarks.left_out.items():
        notes.append(f"Not counted ({reason}): {rows_text(sorted(numbers))}.")
    columns = _columns(layout, anonymise=options.anonymise)
    laws = _laws(records, reader, notes)
    return Sheet(
        games, wins, players, layout.kind, columns, (*notes, *merges), row_games, row_wins, laws
    )


def _require_own_laws(layout: Layout, game: Game) -> None:
    for name in {"hits", "cheats"} & set(layout.roles) - {game.tallies}:
        letter = column_letter(layout.roles[name][0])
        raise InputError(
            f"Column {letter} holds {name}, but {game.name} has {game.tallies}. "
            f"Check --game, or give --column ignore={letter}."
        )


def _played(
    records: list[Record], layout: Layout, remarks: Remarks, *, named: bool, fill_down: bool
) -> list[Record]:
    """Keep the rows that hold games, each under a name, and note the faults of the others."""
    footnotes = _footnotes(records)
    previous = ""
    played = []
    for record in records:
        number, name, entry = record
        if entry.faults:
            remarks.faults += [(number, fault) for fault in entry.faults]
        if entry.empty and layout.kind == ROW_PER_GAME and number not in footnotes:
            remarks.faults.append((number, Fault("the result is empty")))
        elif not (entry.games or entry.faults) and (entry.empty or not name):
            remarks.leave_out(number, "no results")
        elif name:
            played.append(record)
        elif not named:
            everyone = layout.kind == ROW_PER_GAME
            played.append((number, "Everyone" if everyone else f"Row {number}", entry))
        elif fill_down and previous:
            played.append((number, previous, entry))
        else:
            cause = "the name is empty (if it is the name above, give --fill-down)"
            remarks.faults.append((number, Fault(cause)))
        previous = name or previous
    return played


def _footnotes(records: list[Record]) -> set[int]:
    """Find the rows of words that stand apart below the results, and name no player."""
    tail = list(takewhile(lambda record: record[2].empty, reversed(records)))[::-1]
    results = records[: len(records) - len(tail)]
    names = {name for _, name, _ in results} if tail else set()
    last = results[-1][0] if results else -1
    return {n for i, (n, name, _) in enumerate(tail, 1) if n > last + i and name not in names}


def _require_games(records: list[Record], layout: Layout, games: int, wins: int) -> None:
    if not games:
        raise InputError("It has a header but no games. Fill in the results under it.")
    if games > MAX_COUNT:
        raise LimitError(f"A sheet can hold at most {MAX_COUNT:,} games, not {games:,}.")
    if layout.kind == COLUMN_PER_GAME and wins == games:
        full = len(layout.roles["result"])
        if gaps := [number for number, _, entry in records if entry.games < full]:
            cause = "no loss is marked anywhere, so its empty cells may be losses (mark them L)"
            raise bad_rows((number, Fault(cause)) for number in gaps)


def _players(
    records: list[Record], layout: Layout, *, anonymise: bool
) -> tuple[tuple[Player, ...], list[str]]:
    """Add up the rows of each name, whatever its letter case and spacing, and tell of merges."""
    spellings: dict[str, list[Record]] = {}
    for record in records:
        spellings.setdefault(record[1], []).append(record)
    names: dict[str, list[str]] = {}
    for name in spellings:
        key = " ".join(unicodedata.normalize("NFC", name.casefold()).split())
        names.setdefault(key, []).append(name)
    players, merges, merged = [], [], 0
    for place, alike in enumerate(names.values(), 1):
        rows = [record for name in alike for record in spellings[name]]
        name = f"Player {place}" if anonymise else alike[0]
        players.append(Player(name, sum(r[2].games for r in rows), sum(r[2].wins for r in rows)))
        if len(alike if layout.kind == ROW_PER_GAME else rows) > 1:
            merged += 1
            if merged <= _MOST_MERGE_NOTES:
                numbers = rows_text(sorted(record[0] for record in rows), most=10)
                merges.append(f"Merged as one player, {quoted(name)}: {numbers}.")
    if merged > len(merges):
        merges.append(f"Merged likewise: the rows of {counted(merged - len(merges), 'more name')}.")
    return tuple(players), merges


def _columns(layout: Layout, *, anonymise: bool) -> tuple[Column, ...]:
    role_of = layout.role_of()
    return tuple(
        Column(column_letter(i), None if anonymise else " ".join(text.split())[:80], role_of.get(i))
        for i, text in enumerate(layout.headings)
        if text or i in role_of
    )


def _laws(records: list[Record], reader: EntryReader, notes: list[str]) -> dict[str, Counter[int]]:
    """Count each law's values. The rules give those of a win, so there a blank loses nothing."""
    places = {name: reader.roles.index(name) for name in LAWS if name in reader.roles}
    entries = Counter(entry for _, _, entry in records) if places else Counter()
    laws: dict[str, Counter[int]] = {}
    for name, place in places.items():
        if all(entry.numbers[place] is None for entry in entries):
            continue
        laws[name], filled_in = Counter(), 0
        of_a_win = reader.game.deck.size if name == "turned" else 0
        for entry, times in entries.items():
            value = of_a_win if entry.wins else entry.numbers[place]
            filled_in += times * (value != entry.numbers[place])
            if value is not None:
                laws[name][value] += times
        if filled_in:
            notes.append(f"Empty {name} is read as {of_a_win} for {counted(filled_in, 'win')}.")
    return laws
