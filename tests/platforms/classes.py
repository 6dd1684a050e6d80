"""One made-up class, as each platform would give it to us and expect it back."""

from typing import NamedTuple

from platforms import helpers as h

# Last name, first name, score, and when the work came in. The last one sends nothing.
PEOPLE = [
    ("O'Núñez, Jr.", "Zoë", 10, 5),
    ("Li", "Wei", 7.5, 7),
    ("Wei", "Li", 2.5, 5),
    ("=1+1", "@Sum", 0, 5),
    ("Broken", "Bo", None, 5),
    ("Absent", "Al", None, None),
]
MARKS = ["10", "7.5", "2.5", "0", None, None]


class Class(NamedTuple):
    files: dict
    sheet: list
    column: int

    def filled(self, marks=MARKS):
        rows = [list(row) for row in self.sheet]
        for row, mark in zip(rows[-len(marks) :], marks, strict=True):
            row[self.column] = row[self.column] if mark is None else mark
        return rows


def _classes():
    canvas, moodle, blackboard, brightspace = {}, {}, {}, {}
    for n, (last, first, score, day) in enumerate(PEOPLE[:-1], 1):
        content = "{" if score is None else h.small_lesson(score, by=n)
        squashed = "".join(filter(str.isalnum, last + first)).lower()
        in_file_name = f"{first} {last}".replace("'", "")
        canvas[f"{squashed}_{'LATE_' * (day > 5)}{n}_90{n}_{h.NOTEBOOK}"] = content
        moodle[h.moodle_file(in_file_name, n)] = content
        time = f"2026-03-0{day}-09-05-00"
        blackboard |= h.blackboard_attempt(f"u_{n}", content, time, f"{first} {last}")
        brightspace[h.brightspace_file(in_file_name, n, f"Mar {day}, 2026 905 AM")] = content
    numbered = list(enumerate(PEOPLE, 1))
    worksheet = [
        (f"{first} {last}", n, f"u{n}@example.org", f"{day} March 2026, 9:05 AM" if day else "-")
        for n, (last, first, _, day) in numbered
    ]
    return {
        "Canvas": Class(canvas, h.canvas_sheet([(*p[:2], str(n)) for n, p in numbered]), 6),
        "Moodle": Class(moodle, h.moodle_sheet(worksheet), 4),
        "Blackboard": Class(
            blackboard, h.blackboard_sheet([(*p[:2], f"u_{n}") for n, p in numbered]), 7
        ),
        # The download's numbers are not the sheet's, and here they even collide with them.
        "Brightspace": Class(
            brightspace, h.brightspace_sheet([(*p[:2], 7 - n) for n, p in numbered]), 4
        ),
    }


CLASSES = _classes()
