"""Gathers the wanted cells from each row of data, and makes sure that none has slipped."""

import re
from collections import Counter
from dataclasses import dataclass, field
from operator import itemgetter

from descentlab.data.errors import DataError
from descentlab.data.reading import totals
from descentlab.data.reading.cells import form_of_cell, is_missing
from descentlab.data.reading.layout import Layout, cell_at
from descentlab.data.reading.sheet import Row
from descentlab.data.reading.wording import how_to_skip, left_out, quoted


@dataclass
class Gathered:
    numbers: list[int] = field(default_factory=list)  # The number of each row of data.
    cells: list[str] = field(default_factory=list)  # Their wanted cells, row after row.
    captions: dict[int, str] = field(default_factory=dict)  # Such as "Total", by place in numbers.
    notes: list[str] = field(default_factory=list)


def gather(layout: Layout) -> Gathered:
    found, indices = Gathered(), layout.indices
    widths = _Widths(layout)
    after = layout.after
    if units := _units_row(layout):
        after = units[0]
        shown = ", ".join(quoted(cell_at(units[1], index)) for index in indices)
        found.notes += left_out([after], f"of units or headings ({shown})")
    remarks, summaries = [], []
    pick, first, needed = itemgetter(*indices), indices[0], max(indices) + 1
    for number, cells in layout.sheet.rows():
        if number <= after:
            continue
        text = "".join(cells)
        # These cheap tests pass nearly every row of data without a closer look.
        if (len(cells) < needed or text == cells[0] or text == cells[first] or text[0] == "#") and (
            _is_remark(cells, indices)
        ):
            remarks.append(number)
            continue
        if totals.HINT.search(text.lower()) and (caption := totals.caption(cells)):
            place = cells.index(caption)
            if place in indices and totals.is_plain(caption) and not "".join(cells[:place]).strip():
                summaries.append(number)
                continue
            found.captions[len(found.numbers)] = caption
        if "\n" in text or "\r" in text:
            _check_quotes(number, cells, layout.sheet.separator)
        if len(cells) != widths.safe:
            widths.check(number, cells)
            cells = cells + [""] * (needed - len(cells))
        found.numbers.append(number)
        found.cells.extend(pick(cells))
    found.notes += left_out(remarks, "of text") + left_out(summaries, totals.REASON)
    return found


class _Widths:
    """A row with too many cells, or too few, may have its values under the wrong names."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        data = [cells for _, cells in layout.sample if any(map(form_of_cell, cells))]
        lengths = Counter(map(len, data))
        self._usual = max(lengths, key=lengths.__getitem__, default=0)
        header = layout.header[1] if layout.header else []
        # Above columns asked for by number, a line with one cell is a title, not a row of names.
        self._full = len(header) if len(header) > 1 else self._usual
        self._model = f"row {layout.after}, at the top, has" if len(header) > 1 else "most have"
        self.safe = self._full if self._full > max(layout.indices) else None
        self._last_number = max(
            (
                n
                for cells in data
                for n, cell in enumerate(cells[: self._full])
                if form_of_cell(cell)
            ),
            default=0,
        )

        # Rows may stop short of the last names only if some row shows that those are columns.
        named = max((n for n, name in enumerate(header, 1) if name.strip()), default=0)
        self._may_stop_short = layout.sheet.separator != " " and max(lengths, default=0) >= named

    def check(self, number: int, cells: list[str]) -> None:
        separator = self._layout.sheet.separator
        if not separator or len(cells) == self._full:
            return
        if len(cells) > self._full:
            if len(cells) == self._usual and not "".join(cells[self._full :]).strip():
                return
            cause = (
                f"A value with {quoted(separator) if separator.strip() else 'a gap'} in it may "
                "have been split in two: put it in quotation marks"
            )
        else:
            # Harmless if the row is left out as incomplete, or if it lacks only closing remarks.
            incomplete = len(cells) <= max(self._layout.indices)
            if incomplete or (self._may_stop_short and len(cells) > self._last_number):
                return
            cause = "There is no telling which value is absent: give it an empty cell"
        raise DataError(
            f"Row {number} has {len(cells):,} cells, but {self._model} {self._full}: "
            f"{quoted(separator.join(cells))}.\n{cause}, or {how_to_skip(number)}."
        )


def _units_row(layout: Layout) -> Row | None:
    """The row under the names, if it has words in a wanted column and no numbers at all."""
    for row in layout.sample[:1]:
        wanted = [cell_at(row[1], index).strip() for index in layout.indices]
        if not any(map(form_of_cell, row[1])) and not all(map(is_missing, wanted)):
            return None if any(cell[:1].isdecimal() for cell in wanted) else row
    return None


def _is_remark(cells: list[str], indices: list[int]) -> bool:
    """Whether the row is a footnote, a subheading or a comment."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    if len(filled) == 1:
        return not form_of_cell(filled[0]) and not is_missing(filled[0])
    return filled[0].startswith("# ") and not all(form_of_cell(cell_at(cells, n)) for n in indices)


def _check_quotes(number: int, cells: list[str], separator: str) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    for cell in cells if separator else []:
        breaks = len(cell.splitlines()) - 1 + cell.endswith(("\n", "\r"))
        if breaks > 0 and cell.count(separator) == breaks * (len(cells) - 1):
            pieces = re.split(f"[\r\n{re.escape(separator)}]", cell)
            if sum(form_of_cell(piece) is not None for piece in pieces) > 1:
                raise DataError(
                    f"Row {number} has a quotation mark that takes in the row below it: "
                    f"{quoted(cell)}.\nRemove the quotation mark, or close it."
                )
