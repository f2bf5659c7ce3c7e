"""Look through a workbook's XML before calamine loads it.

Calamine sets memory aside for the whole rectangle that a worksheet's cells span, and for every
repeat of a row or a text, so a tiny file can ask for terabytes. It also reports error values and
formulas without a saved value as empty cells. A streaming pass finds all of these first.
"""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat
from zipfile import ZipFile

from patiencelab.core.errors import LimitError
from patiencelab.files.sheets.grid import (
    ERROR,
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    UNCOMPUTED,
    Merge,
    Special,
    column_index,
    column_letter,
    too_many,
)

MAX_CHARACTERS = 200_000_000
_ANY_SHAPE = 2_000_000
"""Worksheets may span this many cells however few of them are filled."""
_DIGITS = "0123456789"
Attributes = dict[str, str]


@dataclass
class Findings:
    """What calamine does not tell of a worksheet. Rows count from 1 and columns from 0."""

    specials: dict[int, dict[int, Special]] = field(default_factory=dict)
    merges: list[Merge] = field(default_factory=list)


class _Survey:
    """Adds up what a workbook's worksheets unpack to, and refuses as soon as it is too much."""

    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive
        self.worksheets: dict[str, Findings] = {}
        self.found = Findings()
        self.row = self.column = self.height = self.width = 0
        self.earlier_area = self.filled = self.characters = 0

    def parse(
        self,
        part: str,
        start: Callable[[str, Attributes], None],
        text: Callable[[str], None] | None = None,
    ) -> None:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = start
        parser.CharacterDataHandler = text or (lambda data: self.spend(len(data)))
        parser.EntityDeclHandler = _refuse_entities
        with self.archive.open(part) as stream:
            while block := stream.read(1 << 20):
                parser.Parse(block)
            parser.Parse(b"", True)

    def begin(self, name: str) -> None:
        self.earlier_area += self.height * self.width
        self.row = self.column = self.height = self.width = 0
        self.found = self.worksheets[name] = Findings()

    def spend(self, characters: int) -> None:
        self.characters += characters
        if self.characters > MAX_CHARACTERS:
            raise too_many(MAX_CHARACTERS, "characters once unpacked")

    def reach(self, row: int, width: int) -> None:
        """Stretch the worksheet to a filled cell."""
        self.height, self.width = max(self.height, row), max(self.width, width)
        area = self.earlier_area + self.height * self.width
        if self.height > MAX_ROWS:
            raise too_many(MAX_ROWS, "rows")
        if self.width > MAX_COLUMNS:
            raise too_many(MAX_COLUMNS, "columns")
        if area > _ANY_SHAPE and area > 50 * self.filled:
            raise LimitError(
                f"Its cells reach as far as {column_letter(self.width - 1)}{self.height}, with "
                f"almost nothing between: the limit for that is {_ANY_SHAPE:,} cells. "
                "Delete the stray cells, or save the results as CSV."
            )
        if area > MAX_CELLS:
            raise too_many(MAX_CELLS, "cells")


def _refuse_entities(*_: object) -> None:
    raise expat.ExpatError("a workbook declares no entities")


@lru_cache(maxsize=MAX_COLUMNS)
def _width(letters: str) -> int:
    if not (letters.isascii() and letters.isalpha() and len(letters) <= 3):
        raise ValueError("no cell's address")
    return column_index(letters) + 1


def _address(address: str) -> tuple[int, int]:
    letters = address.rstrip(_DIGITS)
    return int(address[len(letters) :]), _width(letters)


class _Xlsx(_Survey):
    def run(self) -> dict[str, Findings]:
        self.lengths: list[int] = []
        self.kind: str | None = None
        self.formula = self.shared = False
        parts = {name.lower().replace("\\", "/"): name for name in self.archive.namelist()}
        if strings := parts.get("xl/sharedstrings.xml"):
            self.parse(strings, self._start_string, self._string_text)
        links = self._elements(parts["xl/_rels/workbook.xml.rels"], "Relationship")
        targets = {link["Id"]: posixpath.join("/xl", link["Target"]) for link in links}
        for sheet in self._elements(parts["xl/workbook.xml"], "sheet"):
            link = {key.rpartition(":")[2]: value for key, value in sheet.items()}["id"]
            self.begin(sheet["name"])
            self.parse(parts[targets[link][1:].lower()], self._start, self._text)
            self._end_formula()
        return self.worksheets

    def _elements(self, part: str, wanted: str) -> list[Attributes]:
        found: list[Attributes] = []

        def start(tag: str, attributes: Attributes) -> None:
            if tag.rpartition(":")[2] == wanted:
                found.append(attributes)

        self.parse(part, start)
        return found

    def _start_string(self, tag: str, attributes: Attributes) -> None:
        if tag.rpartition(":")[2] == "si":
            self.lengths.append(0)
        if max(len(self.lengths), int(attributes.get("uniqueCount", 0))) > MAX_CELLS:
            raise too_many(MAX_CELLS, "cells")

    def _string_text(self, data: str) -> None:
        self.spend(len(data))
        if self.lengths:
            self.lengths[-1] += len(data)

    def _start(self, tag: str, attributes: Attributes) -> None:
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            if self.formula:
                self._end_formula()
            if "r" in attributes:
                self.row, self.column = _address(attributes["r"])
            else:
                self.column += 1
            self.kind = attributes.get("t")
        elif tag == "v" or tag == "is":
            self._value()
        elif tag == "row":
            self._end_formula()
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        else:
            self._rare(tag, attributes)

    def _value(self) -> None:
        self.filled += 1
        if self.row > self.height or self.column > self.width:
            self.reach(self.row, self.column)
        self.shared = self.kind == "s"
        self.in_value = True
        if self.kind == "str":
            self.formula = False
        elif self.kind == "e":
            self.found.specials.setdefault(self.row, {})[self.column - 1] = ERROR

    def _rare(self, tag: str, attributes: Attributes) -> None:
        if tag == "f" and self.column:
            self.formula, self.in_value = True, False
            self.reach(self.row, self.column)
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            (top, column), (bottom, _) = _address(first), _address(last or first)
            self.found.merges.append(Merge(column - 1, range(top, bottom + 1)))
        elif tag == "sheetData":
            self.in_value = False

    def _text(self, data: str) -> None:
        if self.formula and self.in_value and data.strip():
            self.formula = False
        if self.shared:
            self.shared = False
            self.spend(self.lengths[int(data)])
        else:
            self.spend(len(data))

    def _end_formula(self) -> None:
        if self.formula:
            self.found.specials.setdefault(self.row, {})[self.column - 1] = UNCOMPUTED
        self.formula = self.shared = False


class _Ods(_Survey):
    def run(self) -> dict[str, Findings]:
        self.rows = self.copies = 1
        self.parse("content.xml", self._start, lambda data: self.spend(len(data) * self.copies))
        return self.worksheets

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table:table-cell" or tag == "table:covered-table-cell":
            self._cell(attributes)
        elif tag == "table:table-row":
            self.rows = _repeats(attributes, "table:number-rows-repeated")
            self.row, self.column, self.copies = self.row + self.rows, 0, 1
        elif tag == "text:s":
            self.spend(_repeats(attributes, "text:c") * self.copies)
        elif tag == "table:table":
            self.begin(attributes.get("table:name", ""))

    def _cell(self, attributes: Attributes) -> None:
        first, columns = self.column, _repeats(attributes, "table:number-columns-repeated")
        self.column += columns
        self.copies = 1
        typed = "office:value-type" in attributes
        if not typed and not any(key.endswith(("value", "formula")) for key in attributes):
            return
        self.copies = columns * self.rows
        self.filled += self.copies
        if self.row > self.height or self.column > self.width:
            self.reach(self.row, self.column)
        if "office:string-value" in attributes:
            self.spend(len(attributes["office:string-value"]) * self.copies)
        top = self.row - self.rows + 1
        if "table:number-rows-spanned" in attributes:
            spanned = _repeats(attributes, "table:number-rows-spanned")
            self.found.merges.append(Merge(first, range(top, top + spanned)))
        if attributes.get("calcext:value-type") == "error":
            for row in range(top, self.row + 1):
                errors = dict.fromkeys(range(first, self.column), ERROR)
                self.found.specials.setdefault(row, {}).update(errors)


def _repeats(attributes: Attributes, key: str) -> int:
    if key not in attributes:
        return 1
    if int(attributes[key]) < 1:
        raise ValueError("a repeat count below 1")
    return int(attributes[key])


def survey(archive: ZipFile, kind: str) -> dict[str, Findings]:
    """Survey each worksheet of an ``xlsx`` or ``ods`` workbook, by name."""
    return (_Ods(archive) if kind == "ods" else _Xlsx(archive)).run()
