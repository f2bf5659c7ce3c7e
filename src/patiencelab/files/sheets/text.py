"""Split a text file into cells: its encoding, its separator and its quotation marks."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from functools import partial

from patiencelab.core.errors import InputError, quoted
from patiencelab.files.sheets.grid import MAX_COLUMNS, MAX_ROWS, Grid, Row, too_many
from patiencelab.files.sheets.vocabulary import outcome

SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
_LONGEST_LINE = 1_000_000
_SAMPLE = 100_000
_MARKS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Western names have few accented letters in a row, and no symbols inside a word.
_NOT_WESTERN = re.compile(
    r"[^\x00-\x7f]{4}|[A-Za-z][\xa1-\xb3\xb5-\xbf\u2020-\u203a\u02c6\u02dcŸŒƒ][a-z]"
)


def decode(content: bytes, encoding: str | None) -> tuple[str, str | None]:
    """Return a file's text, and the name of its encoding if that had to be guessed."""
    known = encoding or _unicode_encoding(content)
    try:
        text, guess = content.decode(known or "utf-8"), None
    except LookupError:
        raise InputError(
            f"Unknown encoding {quoted(encoding)}. Name one like utf-8, cp1252 or mac-roman."
        ) from None
    except ValueError:
        if known:
            raise InputError(
                f"It is not valid {known} text. Save it again, or name another --encoding."
            ) from None
        guess = _guess_encoding(content)
        text = content.decode(guess, errors="replace")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"It is no workbook, and no text either: line {line} has a NUL character. "
            "Save it as CSV, TSV, xlsx or ods."
        )
    return text.replace("\ufeff", "").removesuffix("\x1a"), guess


def _unicode_encoding(content: bytes) -> str | None:
    if marked := next((name for mark, name in _MARKS if content.startswith(mark)), None):
        return marked
    even, odd = (content[start:2000:2].count(0) for start in (0, 1))
    if max(even, odd) > max(len(content[:2000]) / 4, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _guess_encoding(content: bytes) -> str:
    """Prefer Windows-1252 where it looks right: a few names are too little for a detector."""
    lines = content[: 100 * _SAMPLE].splitlines()
    sample = b"\n".join(line for line in lines if not line.isascii())[:_SAMPLE]
    western = sample.decode("cp1252", errors="replace")
    if "\ufffd" not in western and not _NOT_WESTERN.search(western):
        return "cp1252"
    from charset_normalizer import from_bytes

    # Excel writes the system's code page, in which the separators and digits are those of ASCII.
    pages = ["mac_roman", "cp850", *(f"cp{n}" for n in (*range(1250, 1259), 874, 932, 949, 950))]
    best = from_bytes(sample, cp_isolation=[*pages, "gb18030"]).best()
    return best.encoding if best else "cp1252"


def text_grids(text: str, separator: str | None) -> list[Grid]:
    """Return the text split by each separator that it might have."""
    if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        raise too_many(MAX_ROWS, "rows")
    declared = re.match(r'"?sep=([^\r\n"])"?[,;\t ]*(?=[\r\n])', text, re.IGNORECASE)
    if declared:
        text = text[declared.end() :]
    if separator is not None:
        separators = [_parse_separator(separator)]
    elif declared:
        separators = [declared[1]]
    else:
        separators = [mark for mark in SEPARATORS if mark in text[:_SAMPLE]] or [","]
    content = text.encode(errors="replace")
    return [Grid(partial(_rows, content, mark), separator=mark) for mark in separators]


def _parse_separator(typed: str) -> str:
    mark = {name: mark for mark, name in SEPARATORS.items()}.get(typed.lower(), typed)
    mark = mark.replace("\\t", "\t")
    if len(mark) != 1 or mark in '"\r\n' or mark.isalnum():
        raise InputError(
            f"--separator must be one punctuation mark, tab or space, not {quoted(typed)}."
        )
    return mark


def _rows(content: bytes, separator: str) -> Iterator[Row]:
    record: list[str] = []

    def lines() -> Iterator[str]:
        length = 0
        for line in io.TextIOWrapper(io.BytesIO(content), encoding="utf-8", newline=""):
            length = length + len(line) if record else len(line)
            if length > _LONGEST_LINE:
                raise too_many(_LONGEST_LINE, "characters in a row")
            record.append(line)
            yield line

    number = 0
    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if len(cells) > MAX_COLUMNS:
                raise too_many(MAX_COLUMNS, "columns")
            if len(record) > 1:
                _check_quotes(record, cells, separator)
            record.clear()
            number += 1
            yield number, cells
    except csv.Error:
        raise InputError(
            f"row {number + 1}: a cell runs on and on. Close or remove its quotation mark."
        ) from None


def _check_quotes(lines: list[str], cells: list[str], separator: str) -> None:
    """A cell may hold line breaks, but stray quotation marks must not swallow whole rows."""
    list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    for cell in cells:
        inside = cell.splitlines()
        for line in inside if len(inside) > 1 else ():
            pieces = [piece.strip() for piece in line.split(separator)[1:]]
            has_result = any(piece.isdigit() or outcome(piece) is not None for piece in pieces)
            if has_result and len(pieces) >= len(cells) - 2:
                raise csv.Error
