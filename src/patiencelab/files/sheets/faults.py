"""Gather a sheet's bad rows into one message."""

from collections.abc import Iterable
from dataclasses import dataclass

from patiencelab.core.errors import InputError
from patiencelab.core.formatting import counted, listed

_ONE_BY_ONE = 100
_MOST_RUNS = 5000


@dataclass(frozen=True)
class Fault:
    """Why a row is bad. Many rows can share a ``cause``; ``detail`` holds this row's values."""

    cause: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.cause}: {self.detail}" if self.detail else self.cause


def bad_rows(faults: Iterable[tuple[int, Fault]]) -> InputError:
    """Build the error that names every bad row: one by one, or by cause if they are many."""
    ordered = sorted(faults, key=lambda item: item[0])
    if len(ordered) <= _ONE_BY_ONE:
        lines = [f"row {number}: {fault}" for number, fault in ordered]
    else:
        causes: dict[str, tuple[Fault, list[int]]] = {}
        for number, fault in ordered:
            causes.setdefault(fault.cause, (fault, []))[1].append(number)
        lines = [
            f"{rows_text(rows, most=_MOST_RUNS)}: {first.cause}"
            + (f" (row {rows[0]}: {first.detail})" if first.detail else "")
            for first, rows in causes.values()
        ]
    count = len({number for number, _ in ordered})
    advice = f"Mend {'it' if count == 1 else 'them'} and try again."
    return InputError("\n  ".join([f"{counted(count, 'row')} cannot be read. {advice}", *lines]))


def rows_text(numbers: list[int], *, most: int = 30) -> str:
    """Name rows in rising order, with long runs shortened.

    >>> rows_text([3]), rows_text([3, 4, 7, 8, 9, 10])
    ('row 3', 'rows 3, 4 and 7 to 10')
    """
    runs: list[list[int]] = []
    for number in numbers:
        if runs and number == runs[-1][-1] + 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[str] = []
    for run in runs[:most]:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 3 else map(str, run)
    if len(runs) > most:
        parts.append(f"{sum(map(len, runs[most:])):,} more")
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(parts)}"
