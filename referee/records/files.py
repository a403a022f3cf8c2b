"""Files as people save them: a text, a workbook's sheets, or what else it is and how to save it instead."""

import json
import subprocess
import sys
from typing import NamedTuple

from referee.engine.refusals import Malformed
from referee.log import workbook
from referee.log.files import MAX_FILE_BYTES, decode
from referee.records.record import MAX_RECORD_CHARS

_MOST_SECONDS = 60
"""For a workbook on a busy machine. Its reader has a much lower limit on the CPU that it uses."""

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"

_AS_TEXT = "Save it as plain text (.txt, in UTF-8), or paste its text into such a file."
_TYPE_IT = "Type what it shows into a plain text file or a spreadsheet."
_WORD = f"The file is a Word document. {_AS_TEXT}"
_TROUBLES = {
    "password": "The file is protected by a password. Save a copy without one.",
    "damaged": "The file is a damaged workbook, or no workbook at all. "
    "Open it, and save it again as .xlsx or as CSV UTF-8.",
    "formula": "The workbook has a formula with no saved value. Open it in a spreadsheet, and save it again.",
    "large": f"The workbook is too large: it may have {workbook.MOST_SHEETS:,} sheets and {MAX_RECORD_CHARS:,} "
    "characters, and an empty cell counts as one. Look for a stray cell far from the rest, "
    "or copy the cells that matter to a new workbook.",
}
# These may be all ASCII, and would pass for text.
_BY_START = {
    b"{\\rtf": f"The file is rich text (RTF). {_AS_TEXT} In TextEdit, choose Format, Make Plain Text.",
    b"%PDF-": f"The file is a PDF. Give the text or workbook that it was made from, if there is one. {_TYPE_IT}",
}
# The names of a container's parts are never compressed or encrypted, so nothing need be unpacked.
_BY_PART = {
    "EncryptedPackage".encode("utf-16-le"): _TROUBLES["password"],
    "WordDocument".encode("utf-16-le"): _WORD,
    b"word/document.xml": _WORD,
    b"mimetypeapplication/vnd.oasis.opendocument.text": f"The file is a Writer document (.odt). {_AS_TEXT}",
    b"Index/Document.iwa": "The file is a Numbers or Pages document. "
    "Choose File, Export To, and then Excel in Numbers or Plain Text in Pages.",
}


class Page(NamedTuple):
    name: str
    """A sheet's tab. A text file has none."""
    text: str


class Contents(NamedTuple):
    pages: list[Page]
    """At least one. A sheet's text is CSV, whose line N is its row N."""
    hidden_tabs: tuple[str, ...] = ()


def pages(data: bytes) -> list[Page]:
    return contents(data).pages


def contents(data: bytes) -> Contents:
    for start, advice in _BY_START.items():
        if data.startswith(start):
            raise Malformed(advice)
    if data.startswith((_ZIP, _OLD_OFFICE)) and len(data) <= MAX_FILE_BYTES:
        return _sheets(data)
    try:
        return Contents([Page("", decode(data))])
    except Malformed:
        if _is_picture(data):  # asked last, so that no text is taken for one
            raise Malformed(f"The file is a picture. {_TYPE_IT}") from None
        raise


def _is_picture(data: bytes) -> bool:
    import chardet  # slow to load, and most programs read no file

    return (chardet.detect(data)["mime_type"] or "").startswith("image/")


def _sheets(data: bytes) -> Contents:
    for part, advice in _BY_PART.items():
        if part in data:
            raise Malformed(advice)
    found = _read_apart(data)
    if found == "damaged" and data.startswith(_ZIP) and b"xl/" not in data and b"opendocument" not in data:
        raise Malformed("The file is a zip archive. Unpack it, and give the files that it holds.")
    if isinstance(found, str):
        raise Malformed(_TROUBLES[found])
    visible = [Page(name, text) for name, text in found if text]
    hidden = tuple(name for name, text in found if not text)
    if not visible:
        advice = " Unhide any sheet that holds a game." * bool(hidden)
        raise Malformed(f"The workbook has nothing on any visible sheet.{advice}")
    return Contents(visible, hidden)


def _read_apart(data: bytes) -> str | list[tuple[str, str | None]]:
    # -P: the files beside the reader must not hide modules of the same name.
    command = [sys.executable, "-P", workbook.__file__, str(MAX_RECORD_CHARS)]
    try:
        reader = subprocess.run(command, input=data, capture_output=True, timeout=_MOST_SECONDS)
    except subprocess.TimeoutExpired:
        return "large"
    if reader.returncode == 1:  # it did not get as far as the file, as when calamine is not installed
        cause = reader.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Malformed(f"Workbooks cannot be read here ({cause}). Save the sheet as CSV UTF-8.")
    return "large" if reader.returncode else json.loads(reader.stdout)
