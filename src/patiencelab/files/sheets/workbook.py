"""Load the worksheets of an xlsx or ods workbook."""

import io
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from patiencelab.core.errors import InputError, LimitError
from patiencelab.files.sheets.grid import Cell, Grid, Row, Special
from patiencelab.files.sheets.survey import Findings, survey

MAX_UNPACKED = 800_000_000
_ANY_PACKING = 20_000_000
_TIGHTEST_PACKING = 400
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(ExpatError, CalamineError, LookupError, ValueError),
)


def workbook_grids(content: bytes) -> list[Grid]:
    """Return every worksheet of a zipped workbook, or refuse one that unpacks to too much."""
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            _check_packing(archive, len(content))
            findings = survey(archive, _kind(archive))
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
            grids = []
            for about in workbook.sheets_metadata:
                found = findings[about.name]
                values = workbook.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                hidden = about.visible != SheetVisibleEnum.Visible
                rows = partial(_rows, values, found)
                grids.append(Grid(rows, about.name, merges=found.merges, hidden=hidden))
            return grids
    except InputError:
        raise
    except BaseException as error:
        # A panic in calamine's Rust arrives as a BaseException whose class cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        raise InputError(
            "The workbook is damaged or locked with a password. "
            "Open it in a spreadsheet program and save it again."
        ) from error


def _kind(archive: ZipFile) -> str:
    names = {name.lower().replace("\\", "/") for name in archive.namelist()}
    kinds = [
        k for k, part in (("xlsx", "xl/workbook.xml"), ("ods", "content.xml")) if part in names
    ]
    if len(kinds) != 1:
        raise InputError("It is a zip archive, but no workbook. Save it as CSV, TSV, xlsx or ods.")
    return kinds[0]


def _check_packing(archive: ZipFile, packed: int) -> None:
    unpacked = sum(part.file_size for part in archive.infolist())
    limit = min(MAX_UNPACKED, max(_ANY_PACKING, _TIGHTEST_PACKING * packed))
    if unpacked > limit:
        raise LimitError(
            f"It unpacks to {unpacked:,} bytes, and the limit for a workbook of its size is "
            f"{limit:,}. Save the results as CSV."
        )
    # The sizes above are only what the archive claims. Python stops at them; calamine does not.
    if archive.testzip() is not None:
        raise BadZipFile


def _rows(values: Sequence[Sequence[object]], found: Findings) -> Iterator[Row]:
    for number in range(1, max(len(values), *found.specials, 0) + 1):
        row = values[number - 1] if number <= len(values) else ()
        cells = [value if isinstance(value, str) else _cell(value) for value in row]
        for column, special in found.specials.get(number, {}).items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = special
        yield number, cells


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        # A formula such as 0.07 * 100 misses its whole number in the last bits.
        text = f"{value:.15g}"
        return text if text.lstrip("-").isdigit() else Special("not a whole number", text)
    if isinstance(value, int):
        return str(value).upper()
    return Special("a date or time (spreadsheets make one of entries like 1/13)", str(value))
