"""Texts, workbooks, and files that are neither."""

import csv
import io
import random
import struct
import subprocess
import sys
from datetime import date, datetime, time, timedelta
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import openpyxl
import pytest
import xlwt
from openpyxl.chart import BarChart
from openpyxl.styles import Font
from PIL import Image

from referee.engine.refusals import Malformed
from referee.log.files import MAX_FILE_BYTES
from referee.log.workbook import MOST_SHEETS
from referee.records.files import Page, pages
from referee.records.record import MAX_RECORD_CHARS

ROWS = [["Hand", "Bid", "Books"], [1, "4 ♠, uptown", 9.0]]
TEXT = 'Hand,Bid,Books\n1,"4 ♠, uptown",9\n'
SHEET = "xl/worksheets/sheet1.xml"
OLD_OFFICE = bytes.fromhex("d0cf11e0a1b11ae1").ljust(1024, b"\0")
capped = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps the reader's memory")


def saved(book, **how):
    file = io.BytesIO()
    book.save(file, **how)
    return file.getvalue()


def xlsx(rows=(), **cells):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for place, value in cells.items():
        book.active[place] = value
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Sheet")
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            sheet.write(down, across, value)
    return saved(book)


def zipped(parts):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content, ZIP_STORED if name == "mimetype" else ZIP_DEFLATED, 1)
    return file.getvalue()


def unzipped(data):
    with ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def xlsx_of(rows, shared=""):
    """From a sheet's XML, for what openpyxl does not write."""
    return zipped(
        unzipped(xlsx())
        | {
            SHEET: f"<worksheet><sheetData>{rows}</sheetData></worksheet>",
            "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>",
        }
    )


def ods_of(*sheets, manifest=""):
    tables = "".join(
        f'<table:table table:name="Sheet{number or ""}">{rows}</table:table>'
        for number, rows in enumerate(sheets)
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": f"<manifest:manifest>{manifest}</manifest:manifest>",
            "content.xml": f"<office:document-content>{body}</office:document-content>",
        }
    )


def ods_cell(value, times=1):
    start = f'<table:table-cell table:number-columns-repeated="{times}"'
    if value is None:
        return f"{start}/>"
    if isinstance(value, str):
        return f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return f'{start} office:value-type="float" office:value="{value}"/>'


def ods_row(cells, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'


def ods(rows, after=""):
    return ods_of("".join(ods_row(map(ods_cell, row)) for row in rows) + after)


def refusal(data):
    with pytest.raises(Malformed) as raised:
        pages(data)
    return str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "start", ["GIFT night", "BM", "PK", "MZ", "OTTO", "ID3", "RIFF", "%PDF", "word/document.xml"]
)
def test_a_text_is_one_page_however_it_starts(start, encoding):
    text = f"{start} and Zoë played the first hand at the café\nDealer: N\n"
    assert pages(text.replace("\n", "\r\n").encode(encoding)) == [Page("", text)]


def test_calamine_is_never_loaded_into_the_callers_process():
    check = "pages(b'Dealer: N'), pages(sys.stdin.buffer.read()); sys.exit('python_calamine' in sys.modules)"
    program = f"import sys; from referee.records.files import pages; {check}"
    subprocess.run([sys.executable, "-c", program], input=xlsx(ROWS), check=True)


@pytest.mark.parametrize("make", [xlsx, ods, xls])
def test_a_sheet_is_csv(make):
    assert pages(make(ROWS)) == [Page("Sheet", TEXT)]


def test_each_visible_sheet_with_something_on_it_is_a_page():
    book = openpyxl.Workbook()
    for name, state in (("Té 2", "visible"), ("Old", "hidden"), ("Sums", "veryHidden"), ("T1", "visible")):
        sheet = book.create_sheet(name)
        sheet["A1"], sheet.sheet_state = f"on {name}", state
    book.create_sheet("Spaces")["B2"] = " "
    book.create_chartsheet("Chart").add_chart(BarChart())
    assert pages(saved(book)) == [Page("Té 2", "on Té 2\n"), Page("T1", "on T1\n")]
    assert "nothing on any visible sheet" in refusal(xlsx())


def test_a_line_is_the_row_of_the_same_number():
    [(_, text)] = pages(xlsx(B3="one\ntwo\u2028three", C5='say "4"'))
    assert text == ',,\n,,\n,one two three,\n,,\n,,"say ""4"""\n'
    assert pages(xlsx(A2="a", A4="b"))[0].text == "\na\n\nb\n"
    late = ods_of(ods_row([ods_cell(None)], 2) + ods_row([ods_cell(None, 2), ods_cell("a")]))
    assert pages(late)[0].text == ",,\n,,\n,,a\n"


def test_cells_read_as_they_are_shown():
    shown = {
        "4": 4.0,
        "-7": -7,
        "2.5": 2.5,
        "TRUE": True,
        "FALSE": False,
        "007": "007",
        "2024-03-09": date(2024, 3, 9),
        "2024-03-09T19:30:00": datetime(2024, 3, 9, 19, 30),
        "19:30:00": time(19, 30),
        "30:05:00": timedelta(hours=30, minutes=5),
        "#DIV/0!": "#DIV/0!",  # openpyxl saves it as an error
    }
    assert list(csv.reader(pages(xlsx([list(shown.values())]))[0].text.splitlines())) == [list(shown)]
    sums = xlsx_of("<row><c><v>0.30000000000000004</v></c><c><v>-0</v></c></row>")
    assert pages(sums)[0].text == "0.3,0\n"


def test_a_formula_gives_its_saved_value_and_is_refused_without_one():
    values = '<row><c><f>2+2</f><v>4</v></c><c t="str"><f>""</f><v></v></c><c><v>5</v></c></row>'
    assert pages(xlsx_of(values))[0].text == "4,,5\n"
    assert "formula with no saved value" in refusal(xlsx(ROWS, D2="=C2-6"))
    unsaved = '<table:table-cell table:formula="of:=2+2"/>'
    assert "formula with no saved value" in refusal(ods(ROWS, ods_row([unsaved])))
    with_value = unsaved.replace("/>", ' office:value-type="float" office:value="4"/>')
    assert pages(ods_of(ods_row([with_value])))[0].text == "4\n"


def test_cells_that_are_only_formatted_take_no_room():
    book = openpyxl.load_workbook(io.BytesIO(xlsx(ROWS)))
    for place in ("A3", "F5000", "XFD1048576"):
        book.active[place].font = Font(bold=True)
    assert pages(saved(book))[0].text == TEXT
    assert pages(ods(ROWS, ods_row([ods_cell(None, 16_384)], 1_048_574)))[0].text == TEXT


def test_all_the_sheets_share_the_room_of_one_record():
    half = ods_row([ods_cell("x" * 999)], MAX_RECORD_CHARS // 2000 - 1)
    assert len(pages(ods_of(half, half))) == 2
    assert "too large" in refusal(ods_of(half, half, ods_row([ods_cell("x" * 2000)])))


def bomb():
    return zipped(unzipped(xlsx(ROWS)) | {SHEET: b" " * (257 << 20)})


TOO_LARGE = {
    "a lone far cell": lambda: xlsx(XFD1048576=1),
    "two far corners": lambda: xlsx(A1=1, XFD1048576=1),
    "a cell far down": lambda: xlsx(A1=1, Z1048576=1),
    "repeated cells": lambda: ods_of(ods_row([ods_cell("x", 90)], 1_000_000)),
    "cells repeated past all bounds": lambda: ods_of(ods_row([ods_cell(1, 16_384)], 1_048_576)),
    "repeated spaces": lambda: ods([['a<text:s text:c="2000000000"/>b'] * 100]),
    "a shared string": lambda: xlsx_of('<row><c t="s"><v>0</v></c></row>' * 100_000, "x" * 1_000_000),
    "many sheets": lambda: ods_of(*[""] * (MOST_SHEETS + 1)),
    "a zip bomb": bomb,
}


@capped
@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_small_file_that_would_fill_the_memory_is_refused(name, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    assert "too large" in refusal(TOO_LARGE[name]())
    assert capfd.readouterr() == ("", "") and not list(tmp_path.iterdir())  # no trace, and no core dump


def test_a_part_that_lies_about_its_size_is_damaged():
    data = bytearray(zipped(unzipped(xlsx(ROWS)) | {SHEET: unzipped(xlsx(ROWS))[SHEET] + b" " * 10_000_000}))
    assert pages(bytes(data))[0].text == TEXT
    size_in_directory = data.rindex(SHEET.encode()) - 22
    struct.pack_into("<I", data, size_in_directory, 1000)
    assert "damaged" in refusal(bytes(data))


def test_a_workbook_has_the_limit_of_any_file():
    assert "larger than" in refusal(xlsx(ROWS) + bytes(MAX_FILE_BYTES))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "WEBP", "TIFF", "BMP"])
def test_a_picture_is_named(kind):
    assert "is a picture. Type" in refusal(saved(Image.new("RGB", (8, 8)), format=kind))


LOCKED = "<manifest:file-entry><manifest:encryption-data></manifest:encryption-data></manifest:file-entry>"
OTHERS = {
    "rtf": (rb"{\rtf1\ansi Dealer: N\par}", "rich text"),
    "pdf": (b"%PDF-1.4\n1 0 obj\n<<>>\nendobj\n", "a PDF"),
    "heic": (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(range(256)), "a picture"),
    "doc": (OLD_OFFICE + "WordDocument".encode("utf-16-le"), "a Word document"),
    "docx": (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "a Word document"),
    "odt": (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "(.odt)"),
    "numbers": (zipped({"Index/Document.iwa": "", "preview.jpg": ""}), "Numbers or Pages"),
    "zip": (zipped({"hand.txt": "Dealer: N"}), "a zip archive"),
    "locked xlsx": (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "password"),
    "locked ods": (ods_of("", manifest=LOCKED), "password"),
    "half an xlsx": (xlsx(ROWS)[:3000], "damaged"),
    "half an xls": (xls(ROWS)[:700], "damaged"),
    "bytes": (bytes(range(256)), "not text"),
}


@pytest.mark.parametrize("kind", OTHERS)
def test_any_other_file_is_named_for_what_it_is(kind):
    data, words = OTHERS[kind]
    assert words in refusal(data)


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        piece = chance.choice([b"", b"9999999", b"-1", b"\xff\xff\xff\x7f", b"<", chance.randbytes(1)])
        data[at : at + chance.choice([len(piece), 1, 20])] = piece
    return bytes(data)


@pytest.mark.parametrize("count", [10, pytest.param(1000, marks=pytest.mark.long)])
@pytest.mark.parametrize("make", [xlsx, ods, xls])
def test_a_damaged_workbook_is_read_or_refused(make, count):
    whole = make(ROWS)
    for seed in range(count):
        chance = random.Random(seed)
        if make is xls or seed % 3 == 0:
            data = damaged(whole, chance)
        else:  # inside a sound archive, so that the damage gets past the checksums
            parts = unzipped(whole)
            name = chance.choice([name for name in parts if name.startswith(("xl/", "content"))])
            data = zipped(parts | {name: damaged(parts[name], chance)})
        try:
            found = pages(data)
        except Malformed as error:
            assert "cannot be read here" not in str(error), seed
        else:
            assert 0 < sum(len(page.text) for page in found) <= MAX_RECORD_CHARS, seed
