"""How long read_csv takes on large tables, saved in several ways.

Every result is compared with the values that were written.
"""

import argparse
import contextlib
import io
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import openpyxl

from descentlab import data
from descentlab.maths import Array

EUROPEAN = str.maketrans(",.", ".,")
STYLES: dict[str, tuple[str, str, Callable[[float, float], str]]] = {
    "Plain CSV": ("utf-8", "size,price", lambda x, y: f"{x},{y}"),
    "Quoted, with £ and thousands commas": (
        "utf-8-sig",
        "name,size,price",
        lambda x, y: f'Mill Lane,"{x:,.2f}","£{y:,.2f}"',
    ),
    "Semicolons, decimal commas and €, Windows-1252": (
        "cp1252",
        "size;price",
        lambda x, y: f"{x:,.2f};{y:,.2f} €".translate(EUROPEAN),
    ),
    "Tabs, UTF-16": ("utf-16", "size\tprice", lambda x, y: f"{x}\t{y}"),
}


def report(name: str, path: Path, table: Array) -> None:
    start = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        columns = data.read_csv(path, x="size", y="price")
    seconds = time.perf_counter() - start
    np.testing.assert_array_equal(np.column_stack(columns), table)
    print(f"| {name} | {len(table):,} | {path.stat().st_size / 1e6:.1f} | {seconds:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--xlsx-rows", type=int, default=100_000)
    options = parser.parse_args()
    size = (max(options.rows, options.xlsx_rows), 2)
    table = np.random.default_rng(0).integers(1, [500_000, 90_000_000], size) / 100

    print("| File | Rows | MB | Seconds |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table"
        for name, (encoding, header, line) in STYLES.items():
            lines = [header] + [line(x, y) for x, y in table[: options.rows].tolist()]
            path.write_text("\n".join(lines), encoding=encoding)
            report(name, path, table[: options.rows])
        book = openpyxl.Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in [["size", "price"], *table[: options.xlsx_rows].tolist()]:
            sheet.append(row)
        book.save(path)
        report(".xlsx", path, table[: options.xlsx_rows])


if __name__ == "__main__":
    main()
