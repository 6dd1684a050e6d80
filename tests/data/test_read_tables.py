import numpy as np
import pytest
from lessons.helpers import REFERENCE

from descentlab import data

CLEAN = ([12.5, 8, 23], [250, -18.5, 410])
BODY = "12.5,250\n8,-18.5\n23,410\n"
TABLE = "size,price\n" + BODY
NAMED = "name,size,price\nAnn,12.5,250\nBob,8,-18.5\nCy,23,410\n"

SAVED = {
    "plain": TABLE,
    "semicolons and decimal commas": TABLE.replace(",", ";").replace(".", ","),
    "tabs": TABLE.replace(",", "\t"),
    "bars": TABLE.replace(",", "|"),
    "aligned with spaces": "  size  price \n  12.5    250 \n     8  -18.5\n    23    410\n",
    "spaces after commas": TABLE.replace(",", ", "),
    "Windows line ends": TABLE.replace("\n", "\r\n"),
    "old Mac line ends": TABLE.replace("\n", "\r"),
    "a sep line": "sep=;\n" + TABLE.replace(",", ";"),
    "a title": "Houses sold, by size; 2024\n\n" + TABLE,
    "export details": "Exported,2024-01-05\nRows,3\n\n" + TABLE,
    "empty rows": "\n" + TABLE.replace("\n", "\n,\n \n"),
    "a closing separator": TABLE.replace("\n", ",\n"),
    "a closing separator on the data": "size,price\n" + BODY.replace("\n", ",\n"),
    "a closing separator on the names": "size,price,\n" + BODY,
    "names in capitals": " SIZE ,Price\n" + BODY,
    "NumPy's names": "# " + TABLE,
    "units": "size,price\nm2,(£)\n" + BODY,
    "a footnote": TABLE + "Source: made up\n",
    "a comment": TABLE + "# checked, twice\n",
    "a total": TABLE + "Total,641.5\n",
    "remarks on some rows": "size,price,note\n12.5,250\n8,-18.5,damp\n23,410\n",
    "a line break in a cell": 'size,price,note\n12.5,250,"a,\nb, c"\n8,-18.5,\n23,410,\n',
}


@pytest.mark.parametrize("columns", [("size", "price"), (1, 2), ("size", 2)])
@pytest.mark.parametrize("way", SAVED)
def test_ways_to_save_one_table(read, way, columns):
    assert read(SAVED[way], *columns) == CLEAN


@pytest.mark.parametrize(
    ("way", "note"),
    [("units", 'of units or headings ("m2", "(£)"): row 2'), ("a footnote", "of text: row 5")],
)
def test_rows_passed_over_are_said_aloud(read, capsys, way, note):
    read(SAVED[way])
    assert capsys.readouterr().out == f"Left out 1 row {note}.\n"


def test_numbers_in_remarks_do_not_choose_the_separator(read):
    assert read("1,2,flats 12345 and 67890\n3,4,flat 12345 only\n", 1, 2) == ([1, 3], [2, 4])


def test_several_x_columns(read):
    text = "a,b,c\n1,2,3\n4,,6\n7,8,9\n"
    assert read(text, ["B", "a"], "c") == ([[2, 1], [8, 7]], [3, 9])
    assert read(text, ["a"], "c") == ([[1], [4], [7]], [3, 6, 9])


def test_column_numbers_show_what_they_picked(read, capsys):
    assert read("n/a,n/a\n,3\n" + BODY, 1, 2) == CLEAN
    assert capsys.readouterr().out.splitlines() == [
        "Columns are counted from 1. The data starts at row 1.",
        "x: Column 1: 12.5, 8, 23, …",
        "y: Column 2: 250, -18.5, 410, …",
        "Left out 2 rows with a missing value: rows 1, 2.",
    ]


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [
        (0, 1, "no column 0"),
        (-1, 1, "no column -1"),
        ("size", 4, "no column 4"),
        ("size", "prise", 'Did you mean "price"?'),
        ("size", "SIZE", "twice"),
        (1, 2, "has a number in each"),
        (None, None, "x= and y="),
    ],
)
def test_messages_about_columns_list_them(refusal, x, y, cause):
    message = refusal("A title\n" + NAMED, x, y)
    assert cause in message
    assert 'counted from 1, as row 2 has them: 1 = "name", 2 = "size", 3 = "price"' in message


def test_names_for_a_file_that_has_none(refusal):
    assert "x=1, y=2" in refusal(BODY)
    assert "x=1, y=2" in refusal("7,7\n1,2\n3,4\n", "1", "2")


def test_repeated_names(read, refusal):
    assert "Columns 2, 3 are all called" in refusal("size,price,price\n1,2,3\n")
    assert read("size,price,price\n1,2,3\n", y=3) == ([1], [3])
    assert read("x,X\n1,2\n", "X", "x") == ([2], [1])


def test_years_as_names(read, refusal):
    text = "land,2022,2023\nA,5,6\nB,7,9\n"
    assert read(text, "2022", "2023") == ([5, 7], [6, 9])
    assert 'y="2023"' in refusal(text, 2, 3)
    assert 'write "2022"' in refusal(text, 2022, 2023)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size,price\n1,2\n1,200,5\n", "Row 3 has 3 cells"),
        ("size,price\nA,1,2\nB,3,4\n", "Row 2 has 3 cells"),
        ("size,price,age\n1,2,3\n4,6\n", "Row 3 has 2 cells"),
        ("size,price,age\n1,2,3\n1,200,5,\n7,8,9\n", "Row 3 has 4 cells"),
        ("house size price age\n1 2 3\n", "Row 2 has 3 cells"),
        ("Area, net,size,price,age\n1,2,3,4\n", "Row 2 has 4 cells"),
        ('size,price,note\n1,2,"oh\n3,4,\n', "Row 2 cannot be split"),
        ('size,price,note\n1,2,"\n3,4,"\n5,6,\n', "Row 2 has a quotation mark"),
        (TABLE + "\nage,weight\n1,2\n", 'row 6 has "age"'),
        ("size,price\n1,2\n3,max\n", 'row 3 has "max"'),
        ("size,price\n", "no rows of data"),
        ("size,price\n1,\n2,\n", '("price") has no values'),
        ("size,price\n1,\n,2\n", "Every row has a missing value"),
    ],
)
def test_rows_that_could_be_misread_are_refused(refusal, text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize(
    "text",
    [
        NAMED + "Total,43.5,641.5\n",
        NAMED + "Total,14.5,641.5\n",
        NAMED + "GRAND TOTAL:,,641.5\n",
        NAMED + "Total for 2024,43.5,641.5\n",
        NAMED + "Summe,43.5,641.5\nAverage,14.5,213.83\n",
        NAMED.replace("Ann", "Total,43.5,641.5\nAnn"),
        NAMED.replace("Cy", "Subtotal,20.5,231.5\nCy") + "Subtotal,23,410\nTotal,43.5,641.5\n",
        NAMED.replace("Cy", "A total,20.5,231.5\nCy") + "B total,23,410\nTotal,43.5,641.5\n",
    ],
)
def test_totals_are_left_out_aloud(read, capsys, text):
    assert read(text) == CLEAN
    assert "Left out" in capsys.readouterr().out


@pytest.mark.parametrize(
    "row", ["Total,1,2", "Median,12.5,250", "Yhteensä,43.5,641.5", "Class average,14.5,213.83"]
)
def test_a_doubtful_total_is_asked_about(read, refusal, row):
    assert "skip_rows=[5]" in refusal(NAMED + row)
    assert read(NAMED + row, skip_rows=[5]) == CLEAN
    assert len(read(NAMED + row, keep_totals=True)[0]) == 4


def test_examples_that_only_sound_like_totals_are_kept(read):
    assert read(NAMED.replace("Cy", "Total Recall")) == CLEAN
    assert read(NAMED.replace("Ann", "Average").replace("Cy", "Average")) == CLEAN
    assert read("size,price\n0,0\n1,2\n2,4\n3,6\n") == ([0, 1, 2, 3], [0, 2, 4, 6])


@pytest.mark.parametrize(
    ("name", "options", "line"),
    [
        ("Student_Marks.csv", {"x": "time_study", "y": "Marks"}, [5.688750421, 1.223858108]),
        ("ex1data2.txt", {"x": 1, "y": 3}, [134.5252877, 71270.49245]),
        ("nedrich_data.csv", {"x": 1, "y": 2}, [1.322431023, 7.991020982]),
        (
            "Norris.dat",
            {"x": 2, "y": 1, "skip_rows": range(1, 61)},
            [1.00211681802045, -0.262323073774029],
        ),
    ],
)
def test_other_peoples_files(name, options, line):
    if not (REFERENCE / name).exists():
        pytest.skip(f"{name} is not ours to ship")
    x, y = data.read_csv(REFERENCE / name, **options)
    assert np.polyfit(x, y, 1) == pytest.approx(line, rel=1e-9)
