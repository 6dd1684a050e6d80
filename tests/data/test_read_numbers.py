import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from descentlab import data

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def table(prices, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("size", "price"), *enumerate(prices, 7)])
    return text.getvalue()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234", "2,5"], [1.234, 2.5]),
        (["1,234", "2.5"], [1234, 2.5]),
        (["1.234", "2,5"], [1234, 2.5]),
        (["1,234", "0,250"], [1.234, 0.25]),
        (["1,234", "1234,567"], [1.234, 1234.567]),
        (["1,234", "1,000,000"], [1234, 1e6]),
        (["1.234", "1.000.000"], [1234, 1e6]),
        (["1 234,5", "2\u202f000", "3\u00a0000"], [1234.5, 2000, 3000]),
        (["1'234.5", "2’000"], [1234.5, 2000]),
        (["₹12,34,567", "₹1,000"], [1234567, 1000]),
        (["Rs.100", "Rs. 5"], [100, 5]),
        (["$1,234.50", "-$5", "$-6", "($7.00)", "$ (8)", "9"], [1234.5, -5, -6, -7, -8, 9]),
        (["1.234,50 €", "-5 €"], [1234.5, -5]),
        (["−1", "–2", "3-", "+4", "１２"], [-1, -2, -3, 4, 12]),
        (["1e3", "1.5E-2", ".5", "5.", "007"], [1000, 0.015, 0.5, 5, 7]),
        (["1,5E+03", "2"], [1500, 2]),
        (["45%", "7.5 %"], [45, 7.5]),
        (["12 m²", "13m²"], [12, 13]),
        (["\u200e12", " 13 "], [12, 13]),
    ],
)
def test_one_value_settles_the_column(read, cells, values, separator):
    assert read(table(cells, separator))[1] == values


@pytest.mark.parametrize(
    "cell",
    [
        *("about 5", "<5", "5+", "1-2", "1/2", "10²", "½", "1 2", "1,23,4", "1.2.3", "1_000"),
        *("inf", "1e999", "0x10", "(5", "--5", "100,-", "100.-", "TRUE", "Q1", "1\n234", "1\x002"),
        "9" * 200,
    ],
)
def test_what_is_not_a_number_is_named(refusal, cell):
    assert 'Column 2 ("price"): row 3 has' in refusal(table(["1", cell, "3"]))


@pytest.mark.parametrize("cell", ["2024-01-31", "31.01.2024", "1/2/24", "31 Jan 2024", "12:30"])
def test_dates_are_called_dates(refusal, cell):
    assert "date or a time" in refusal(table([cell]))


@pytest.mark.parametrize(
    "cells",
    [["1.5", "2,5"], ["0,250", "1.5"], ["$5", "€5"], ["5k", "300"], ["5%", "0.3"], ["1 g", "1 kg"]],
)
def test_a_clash_names_both_rows(refusal, cells):
    message = refusal(table(cells))
    assert f'row 2 has "{cells[0]}"' in message
    assert f'row 3 has "{cells[1]}"' in message


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["1,200", "950"], ","),
        (["1,234", "2,345"], ";"),
        (["1.234", "2.345"], ";"),
        (["1.200", "950"], ","),
        (["1.200 kg", "950 kg"], ","),
        (["€1.200", "€2.345"], ","),
        (["$1.200", "$950"], ","),
        (["250.000", "310.500"], "\t"),
    ],
)
def test_a_doubtful_column_is_refused_until_told(read, refusal, cells, separator):
    text = table(cells, separator)
    assert f'Column 2 ("price"): row 2 has "{cells[0]}"' in refusal(text)
    assert 'decimal=","' in refusal(text)
    small, large = sorted(read(text, decimal=mark)[1][0] for mark in ".,")
    assert large == pytest.approx(1000 * small)


def test_three_decimals_everywhere_just_load(read, capsys):
    clean = ([4.508, 3.133], [19.202, 13.811])
    assert read("size,price\n4.508,19.202\n3.133,13.811\n") == clean
    assert capsys.readouterr().out == ""
    assert read("size\tprice\n4.508\t19.202\n3.133\t13.811\n") == clean
    assert read("size;price;age\n4,508;19,202;0,5\n3,133;13,811;2\n") == clean
    assert "read with a decimal comma" in capsys.readouterr().out


def test_dollars_and_pounds_group_with_commas(read):
    assert read(table(["$1,200", "$250,000"]))[1] == [1200, 250000]


def test_each_column_has_its_own_format(read, refusal):
    assert read("size;price\n1,5;1,234.5\n1,234;1,234\n") == ([1.5, 1.234], [1234.5, 1234])
    assert "row 2" in refusal("size;price\n1,5;1.234\n")
    assert read("size;price\n1,5;1,234\n", decimal=".") == ([1.5], [1234])


def test_missing_values_are_counted_aloud(read, capsys):
    assert read(table(["1", "", "N/A", "#DIV/0!", "-", "2"])) == ([7, 12], [1, 2])
    assert capsys.readouterr().out == "Left out 4 rows with a missing value: rows 3, 4, 5, 6.\n"


def test_labels_carry_the_unit(read):
    x, y = read("Size,PRICE\n31,£5\n32,£6\n")
    assert (data.label(x), data.label(y)) == ("Size", "PRICE (£)")


@seeded
@given(
    pennies=st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=3),
    marks=st.sampled_from([",.", ".,", " ,", "'.", "\u00a0."]),
    pattern=st.sampled_from(["{}", "£{}", "{} €", "USD {}"]),
    separator=st.sampled_from(",;\t|"),
)
def test_money_reads_back_exactly(read, pennies, marks, pattern, separator):
    values = [amount / 100 for amount in pennies]
    cells = [pattern.format(f"{v:,.2f}".translate(str.maketrans(",.", marks))) for v in values]
    assert read(table(cells, separator))[1] == values


@seeded
@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=3))
def test_floats_as_python_writes_them_read_back_exactly(read, values):
    assert read(table(values))[1] == values


@settings(seeded, max_examples=300)
@given(
    body=st.text('0159,,;\t\n\n\r". -e$(%a\0', max_size=30),
    columns=st.sampled_from([("size", "price"), (1, 2)]),
    header=st.sampled_from(["", "size,price\n", "size;price\n1;2\n"]),
)
def test_any_text_gives_numbers_or_a_message(read, body, columns, header):
    try:
        x, y = read(header + body, *columns)
    except data.DataError as error:
        assert str(error).startswith('Cannot read "mine.csv"')
    else:
        assert len(x) == len(y) > 0
