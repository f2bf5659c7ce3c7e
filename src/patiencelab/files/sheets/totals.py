"""Tell rows that sum up other rows from players' rows, and check their sums."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from patiencelab.files.sheets.columns import LAWS
from patiencelab.files.sheets.counts import CellError
from patiencelab.files.sheets.entries import Entry, EntryReader
from patiencelab.files.sheets.faults import Fault
from patiencelab.files.sheets.grid import UNCOMPUTED, text_at
from patiencelab.files.sheets.layout import TALLY
from patiencelab.files.sheets.records import Record, Remarks
from patiencelab.files.sheets.vocabulary import outcome, summary_label

_REMEDY = "if this row is a player, give --no-totals"


@dataclass
class _Sums:
    """Each column's sum over some rows; ``sound`` unless one of those rows is bad."""

    columns: list[int]
    rows: int = 0
    sound: bool = True

    def add(self, entries: Iterable[Entry]) -> "_Sums":
        for entry, times in Counter(entries).items():
            self.rows += 0 if entry.empty else times
            self.sound = self.sound and not entry.faults
            for place, number in enumerate(entry.numbers):
                self.columns[place] += times * (number or 0)
        return self

    def match(self, claims: dict[int, int]) -> bool:
        return all(self.columns[place] == claim for place, claim in claims.items())


def without_totals(
    records: list[Record], reader: EntryReader, remarks: Remarks, *, named: bool
) -> list[Record]:
    """Return the players' rows. A total covers the rows since the last one, or all of them."""
    labels = {name: summary_label(name) for name in {record[1] for record in records}}
    if named:
        labels[""] = "perhaps"
    kept: list[Record] = []
    unsettled: list[tuple[int, dict[int, int]]] = []
    section, above = (_Sums([0] * len(reader.columns)) for _ in range(2))
    summed = 0
    for record in records:
        number, name, entry = record
        label = labels[name]
        if label == "average" and not _is_play(entry, reader):
            remarks.leave_out(number, "an average")
            continue
        claims = _claims(entry, reader, sure=label == "total") if label else None
        if claims is None:
            kept.append(record)
            continue
        for sums in (section, above):
            sums.add(entry for _, _, entry in kept[summed:])
        summed = len(kept)
        enough = 1 if label == "total" else 2
        if any(sums.rows >= enough and sums.match(claims) for sums in (section, above)):
            remarks.leave_out(number, "totals, which agree" if claims else "totals, with no values")
        elif label == "total":
            unsettled.append((number, claims))
        else:
            kept.append(record)
            continue
        section = _Sums([0] * len(reader.columns))
    above.add(entry for _, _, entry in kept[summed:])
    for number, claims in unsettled:
        _check_total(number, claims, above, reader, remarks)
    if reader.kind == TALLY and above.sound:
        _check_last(kept, remarks)
    return kept


def _is_play(entry: Entry, reader: EntryReader) -> bool:
    """Tell whether a row has results in words, which no sum or average has."""
    texts = (text_at(entry.cells, i) for i, role in enumerate(reader.roles) if role == "result")
    return any(outcome(text) is not None and not text[0].isdigit() for text in texts)


def _claims(entry: Entry, reader: EntryReader, *, sure: bool) -> dict[int, int] | None:
    """Read a row as sums of columns; None if it cannot be that."""
    if _is_play(entry, reader) or not (sure or entry.faults or reader.kind == TALLY):
        return None
    claims: dict[int, int] = {}
    with suppress(CellError):
        for place, cell in enumerate(entry.cells):
            if reader.roles[place] not in LAWS and cell != UNCOMPUTED:
                claim = reader.counts.read(cell)
                claims |= {} if claim is None else {place: claim}
        return claims if sure or any(claims.values()) else None
    return None


def _check_total(
    number: int, claims: dict[int, int], sums: _Sums, reader: EntryReader, remarks: Remarks
) -> None:
    wrong = [
        f"{reader.label(place)} adds up to {sums.columns[place]}, not {claim}"
        for place, claim in claims.items()
        if sums.columns[place] != claim
    ]
    if not wrong:
        remarks.leave_out(number, "totals, which agree")
    elif sums.sound:
        detail = f"{'; '.join(wrong[:5])} ({_REMEDY})"
        remarks.faults.append((number, Fault("the totals disagree with the other rows", detail)))


def _check_last(kept: Sequence[Record], remarks: Remarks) -> None:
    """Refuse a last row that may be totals under another name, which would count games twice."""
    played = [record for record in kept if record[2].games]
    if len(played) < 3:
        return
    number, name, last = played[-1]
    games, wins = (sum(getattr(e, key) for _, _, e in played[:-1]) for key in ("games", "wins"))
    if (last.games, last.wins) == (games, wins) and len(played) > 3:
        cause = "it equals the sum of the rows above"
        remarks.faults.append((number, Fault(cause, f"call it Total, or, {_REMEDY}")))
    elif summary_label(name) and last.games > max(games * 0.8, *(r[2].games for r in played[:-1])):
        detail = f"{wins} wins in {games} games, not {last.wins} in {last.games} ({_REMEDY})"
        remarks.faults.append((number, Fault("it looks like totals, but the rows have", detail)))
    elif (last.games, last.wins) == (games, wins):
        remarks.notes.append(
            f"Row {number} equals the sum of the two above, and is counted as a player. "
            "If it holds totals, call it Total."
        )
