"""A workbook's sheets as CSV, in a process of its own: calamine aborts when it cannot get memory.

In comes the file. Out goes JSON: a name and a text for each sheet (null for a hidden one), or one word for the trouble.
It is run by its path and imports nothing of ours, so that it starts quickly.
"""

import csv
import io
import json
import os
import re
import sys
from contextlib import suppress
from datetime import date, time, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from zipfile import ZipFile

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

MOST_SHEETS = 1000
_MOST_MEMORY_BYTES = 256 << 20
_MOST_CPU_SECONDS = 10
_MOST_UNPACKED_BYTES = 256 << 20
"""Excel writes about 200 MB for a million empty rows with borders."""
_CHUNK_BYTES = 1 << 20
_MOST_FORMULA_BYTES = 16_384

# calamine reads these as empty cells. In .xlsx, t="str" marks a formula whose saved value may be empty text.
_UNSAVED_XLSX = re.compile(rb'<c(?![^<>]*t="str")[^<>]*><f\b[^<>]*(/>|>[^<]*</f>)(<v ?/>|<v></v>)?</c>')
_UNSAVED_ODS = re.compile(rb"<table:table-cell(?![^<>]*value-type=)[^<>]*table:formula=[^<>]*/>")


class _Trouble(Exception):
    """Its text is the word that goes out."""


def _sheets(data: bytes, room: int) -> list[tuple[str, str | None]]:
    """Those that are not empty, in at most `room` characters. A hidden one is named, but not opened."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    if data.startswith(b"PK"):
        _check_archive(data)
    book = _open(data)
    if len(book.sheets_metadata) > MOST_SHEETS:
        raise _Trouble("large")
    sheets: list[tuple[str, str | None]] = []
    for tab in book.sheets_metadata:
        if tab.typ != SheetTypeEnum.WorkSheet:
            continue
        if tab.visible != SheetVisibleEnum.Visible:
            sheets.append((tab.name, None))
            room -= len(tab.name)
        elif text := _csv(book.get_sheet_by_name(tab.name, load_merged_cells=False), room):
            sheets.append((tab.name, text))
            room -= len(tab.name) + len(text)
        if room < 0:
            raise _Trouble("large")
    return sheets


def _open(data: bytes) -> "CalamineWorkbook":
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except CalamineError:
        # It says only that no format fits. Given a file whose name tells the format, it raises the cause.
        with TemporaryDirectory() as folder:
            path = Path(folder, "book.ods" if data.startswith(b"PK") else "book.xls")
            path.write_bytes(data)
            CalamineWorkbook.from_path(path)
        raise


def _check_archive(data: bytes) -> None:
    """Reading each part to its end also tests its checksum and its stated size, which calamine may not."""
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_BYTES:
            raise _Trouble("large")
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = b""
                while chunk := file.read(_CHUNK_BYTES):
                    xml = xml[-_MOST_FORMULA_BYTES:] + chunk  # a cell may lie across two chunks
                    if (b"<f" in xml and _UNSAVED_XLSX.search(xml)) or _UNSAVED_ODS.search(xml):
                        raise _Trouble("formula")


def _csv(sheet: "CalamineSheet", room: int) -> str:
    if sheet.end is None:
        return ""
    last_row, last_column = sheet.end
    if (last_row + 1) * (last_column + 1) > room:  # even an empty cell takes a comma
        raise _Trouble("large")
    rows = [list(map(_shown, row)) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    while rows and not "".join(rows[-1]).strip():
        rows.pop()
    text = io.StringIO()
    # A lone empty cell would be written as two quotation marks.
    csv.writer(text, lineterminator="\n").writerows([] if row == [""] else row for row in rows)
    return text.getvalue()


def _shown(cell: object) -> str:
    match cell:
        case str():
            return " ".join(cell.replace("\0", " ").splitlines())
        case bool():
            return str(cell).upper()
        case int() | float():
            return f"{cell:z.15g}"  # a spreadsheet shows at most 15 digits, and no negative zero
        case date() | time():
            return cell.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            sign = "-" if cell.days < 0 else ""
            return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return _shown(getattr(cell, "value", "") or "#ERROR!")  # such as #DIV/0!


def _limit_this_process() -> None:
    os.environ["RUST_BACKTRACE"] = "0"  # printing one needs the memory that has just run out
    if sys.platform == "win32":
        return
    import resource

    for limit, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, _MOST_CPU_SECONDS),
        (resource.RLIMIT_DATA, _MOST_MEMORY_BYTES),
    ):
        with suppress(ValueError, OSError):  # a lower limit stands, or the system has no such limit
            resource.setrlimit(limit, (most, most))


def _answer(data: bytes, room: int) -> str | list[tuple[str, str | None]]:
    from python_calamine import PasswordError

    try:
        return _sheets(data, room)
    except _Trouble as trouble:
        return str(trouble)
    except MemoryError:
        return "large"
    except PasswordError:
        return "password"
    except BaseException as error:  # zipfile raises many kinds, and a panic in calamine is no Exception
        return "large" if "limit exceeded" in str(error) else "damaged"


if __name__ == "__main__":
    _limit_this_process()
    print(json.dumps(_answer(sys.stdin.buffer.read(), int(sys.argv[1]))))
