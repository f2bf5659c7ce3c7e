"""Give the columns under a header their roles: by the user's word, or else by their headings."""

import re
from collections.abc import Sequence

from patiencelab.core.errors import InputError, quoted, unknown
from patiencelab.files.sheets.grid import MAX_COLUMNS, column_index
from patiencelab.files.sheets.vocabulary import heading_role

COUNTS = ("games", "wins", "losses")
LAWS = ("turned", "hits", "cheats")
ROLES = ("player", *COUNTS, "result", *LAWS, "ignore")

Roles = dict[str, list[int]]
"""The columns of each role."""


def parse_choices(choices: Sequence[str]) -> list[tuple[str, str]]:
    """Split each ``ROLE=COLUMN`` that the user gave."""
    parsed = []
    for choice in choices:
        role, _, column = (part.strip() for part in choice.partition("="))
        if not column:
            raise InputError(f"--column takes ROLE=COLUMN, such as wins=C, not {quoted(choice)}.")
        if role.lower() not in ROLES:
            raise unknown("role", role, ROLES)
        parsed.append((role.lower(), column))
    return parsed


def chosen_roles(headings: Sequence[str], choices: Sequence[tuple[str, str]]) -> Roles | None:
    """Find the columns that the user chose; None if these headings lack one of them."""
    roles: dict[int, str] = {}
    for role, name in choices:
        columns = _named(headings, name)
        if not columns:
            return None
        roles.update(dict.fromkeys(columns, role))
    found: Roles = {}
    for column, role in sorted(roles.items()):
        found.setdefault(role, []).append(column)
    return found


def _named(headings: Sequence[str], name: str) -> Sequence[int]:
    """A heading wins over a letter, since W and L are both."""
    wanted = name.casefold().split()
    if same := [i for i, heading in enumerate(headings) if heading.casefold().split() == wanted]:
        return same
    letters = re.fullmatch(r"([A-Za-z]{1,3})(?::([A-Za-z]{1,3}))?", name)
    if not letters:
        return []
    first, last = column_index(letters[1]), column_index(letters[2] or letters[1])
    return range(first, min(last + 1, len(headings), MAX_COLUMNS))


def suggested_roles(headings: Sequence[str], chosen: Roles) -> tuple[Roles, set[str]]:
    """Return what the other headings suggest, and the roles that one of them names outright.

    ``Wins`` is preferred to ``Wins last week``.
    """
    taken = {column for columns in chosen.values() for column in columns}
    outright: Roles = {}
    loose: Roles = {}
    for column, heading in enumerate(headings):
        found = heading_role(heading) if heading and column not in taken else None
        if found and found[0] not in chosen:
            (outright if found[1] else loose).setdefault(found[0], []).append(column)
    return loose | outright, set(outright)
