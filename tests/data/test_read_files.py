import datetime
import gzip
import io
import subprocess
import sys
import zipfile

import pytest

from descentlab import data
from descentlab.data.reading import files, workbook

ROWS = [["size", "price"], [1.234, 250], [2.345, 1e20]]
VALUES = ([1.234, 2.345], [250, 1e20])


def rezipped(raw, name, change):
    out = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(raw)) as old, zipfile.ZipFile(out, "w", 8) as new:
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if name in member else old.read(member))
    return out.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_excels_encodings(read, encoding):
    raw = "Größe\tprice\n1\u00a0200\t£5\n–3\t£6\n".encode(encoding)
    assert read(raw, x="GRÖSSE") == ([1200, -3], [5, 6])


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le"])
def test_other_encodings_can_be_named(read, refusal, encoding):
    raw = "Площадь;price\n1;2\n".encode(encoding)
    assert "encoding=" in refusal(raw, x="Площадь")
    assert read(raw, x="Площадь", encoding=encoding) == ([1], [2])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b",,\n", "empty"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'[{"size": 1, "price": 2}]', "JSON"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls"),
        (gzip.compress(b"size,price", mtime=0), "gzip"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_files_that_are_not_tables(refusal, content, cause):
    assert cause in refusal(content)


def test_paths_that_are_not_files(tmp_path):
    (tmp_path / "houses.csv").touch()
    for path, cause in [
        (tmp_path / "house.csv", 'Did you mean "houses.csv"'),
        (tmp_path / "gone" / "a.csv", "no folder"),
        (tmp_path, "folder"),
        ("https://example.invalid/a.csv", "Download"),
        (None, "name of the file"),
    ]:
        with pytest.raises(data.DataError, match=cause):
            data.read_csv(path, x=1, y=2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"decimal": ";"}, "decimal is"),
        ({"skip_rows": 3}, "skip_rows lists"),
        ({"skip_rows": range(3)}, "counted from 1"),
        ({"encoding": "nonsense"}, "encoding='nonsense'"),
        ({"sheet": "A"}, "no sheets"),
        ({"y": ["price"]}, "Only x may be a list"),
        ({"x": 1.5}, "name in quotes or a number"),
    ],
)
def test_bad_options(refusal, options, cause):
    assert cause in refusal("size,price\n1,2\n", **options)


def test_limits_on_text(tmp_path, refusal):
    assert "limit is 2,000,000" in refusal("size,price\n" + "1,2\n" * files.MAX_LINES)
    assert "limit is 2,000." in refusal("1," * files.MAX_COLUMNS + "1")
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(data.DataError, match="limit is 100 MB"):
        data.read_csv(tmp_path / "big.csv", x=1, y=2)


def test_a_workbooks_numbers_are_never_doubtful(read, xlsx):
    assert read(xlsx(A=[["Title"], [], *ROWS])) == VALUES
    assert read(xlsx(A=[*ROWS, ["1.234,5", 7]]))[0] == [1.234, 2.345, 1234.5]


def test_the_sheet_with_the_columns_is_found(read, refusal, xlsx):
    assert read(xlsx(Notes=[["Read me"]], Empty=[], Data=ROWS)) == VALUES
    two = xlsx(Old=ROWS[:2], New=ROWS)
    assert '"Old", "New" all have these columns' in refusal(two)
    assert read(two, sheet="new") == VALUES
    assert 'The sheets are "Old", "New"' in refusal(two, sheet="Newer")
    hidden = xlsx(lambda book: setattr(book["Old"], "sheet_state", "hidden"), New=ROWS, Old=ROWS)
    assert read(hidden) == VALUES


def test_a_workbooks_percentages_are_read_as_shown(read, xlsx):
    def edit(book):
        book["A"]["A2"].number_format = "0.0%"
        book["A"]["B2"].number_format = '0"%"'

    assert read(xlsx(edit, A=[ROWS[0], [0.07, 45]])) == ([7], [45])


@pytest.mark.parametrize(
    ("cell", "cause"),
    [(datetime.date(2024, 1, 31), "date"), (True, "not a number"), ("=A2*2", "formulas")],
)
def test_workbook_cells_that_are_not_numbers(refusal, xlsx, cell, cause):
    assert cause in refusal(xlsx(A=[ROWS[0], [1, cell]]))


def test_a_workbook_that_understates_its_size(read, xlsx):
    assert read(rezipped(xlsx(A=ROWS), "sheet1", lambda b: b.replace(b"A1:B3", b"A1:B2"))) == VALUES


def test_limits_on_workbooks(refusal, xlsx):
    raw = xlsx(A=ROWS)
    padding = b" " * workbook.MAX_UNPACKED_BYTES
    assert "limit is 30 MB" in refusal(rezipped(raw, "sheet1", lambda xml: xml + padding))
    wide = b'<row><c r="XFD9"/></row>' * 300 + b"</sheetData>"
    assert "cells" in refusal(rezipped(raw, "sheet1", lambda b: b.replace(b"</sheetData>", wide)))
    entity = b'<!DOCTYPE a [<!ENTITY b "c">]>'
    assert "damaged" in refusal(rezipped(raw, "sheet1", lambda xml: entity + xml))


def test_a_missing_library_is_named(refusal, xlsx, monkeypatch):
    raw = xlsx(A=ROWS)
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    monkeypatch.setitem(sys.modules, "bs4", None)
    assert "%pip install openpyxl" in refusal(raw)
    assert "%pip install beautifulsoup4" in refusal("size,price\n1,2\n")


def test_libraries_load_on_use_and_ipython_shows_only_the_message(tmp_path):
    script = """
import sys
from descentlab import data
assert not {"bs4", "openpyxl"} & set(sys.modules)
from IPython.core.interactiveshell import InteractiveShell
InteractiveShell(ipython_dir=".").run_cell("from descentlab import data; data.read_csv('a.csv')")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, encoding="utf-8"
    )
    assert done.stdout.startswith(
        '\x1b[1mCannot read "a.csv" yet.\x1b[0m\nThere is no such file'
    ), done
    assert done.stdout.endswith("path.\n") and "Traceback" not in done.stdout
