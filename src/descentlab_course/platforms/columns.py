"""Which column of a grade sheet takes a lesson's marks, and how they are written in it."""

import re

from descentlab_course.errors import CourseError
from descentlab_course.platforms.names import folded
from descentlab_course.platforms.sheets import Column, Sheet


def choose_column(sheet: Sheet, lesson: str, lessons: list[str], asked: str | None) -> Column:
    if asked is not None:
        heading = {column: folded(sheet.header[column.index]) for column in sheet.columns}
        found = [c for c in sheet.columns if folded(asked) in (heading[c], folded(c.title))]
        part = re.compile(rf"(?<!\w){re.escape(folded(asked))}(?!\w)")
        found = found or [column for column in sheet.columns if part.search(heading[column])]
        problem = f"{'More than one' if found else 'No'} column for marks is called {asked!r}"
    else:
        found = [column for column in sheet.columns if _words(column.title) == _words(lesson)]
        found = found or [column for column in sheet.columns if _names(column.title, lesson)]
        if not found and len(sheet.columns) == 1:
            found = [c for c in sheet.columns if not any(_names(c.title, n) for n in lessons)]
        problem = f"It is not clear which column is for {lesson}"
    if len(found) == 1:
        return found[0]
    choices = "".join(f"\n  {sheet.header[column.index]}" for column in sheet.columns)
    raise CourseError(f"{problem}. Choose one with --column:{choices}")


def scale_factor(
    sheet: Sheet, column: Column, lesson: str, ours: float, scale: bool | None
) -> float:
    """`scale` is the instructor's word on a points total that is not ours; None if not given."""
    heading = sheet.header[column.index]
    if scale and not (column.points and ours):
        raise CourseError(f"The marks cannot be scaled: {heading!r} or {lesson} has no total.")
    if scale is False or column.points is None or abs(column.points - ours) < 0.005:
        return 1.0
    if not scale:
        raise CourseError(
            f"{heading!r} is out of {column.points:g}, but {lesson} is out of {ours:g}. Add "
            "--scale to convert the marks, or --no-scale to write them as they are."
        )
    return column.points / ours


def decimal_sign(sheet: Sheet) -> str:
    """The one that the sheet's own numbers use, or else the one that goes with its separator."""
    marks = (sheet.table.lines[row.line][c.index] for row in sheet.rows for c in sheet.columns)
    # Blackboard's and Brightspace's totals are part of a heading, which no spreadsheet converts.
    for text in [*marks, *(column.total for column in sheet.columns)]:
        if match := re.fullmatch(r"[\d.,\s]*([.,])(\d{1,2}|\d{4,})", text):
            return match[1]
    return "," if sheet.table.separator == ";" else "."


def _words(text: str) -> set[str]:
    return {word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", folded(text))}


def _names(title: str, lesson: str) -> bool:
    """Whether a title such as "Lesson 2: Cost", or just "Cost", is that of 02_cost."""
    words, wanted = _words(title), _words(lesson)
    return bool(words) and (wanted <= words or words == {w for w in wanted if not w.isdigit()})
