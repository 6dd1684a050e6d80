"""Works out which submitted cell is which cell of the instructor's notebook."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from descentlab_course.grading.lesson import Cell, Notebook, Role
from descentlab_course.grading.notebooks import Found

# How alike, in per cent, a cell with no identity must be to the one missing from its place.
ALIKE = {Role.ANSWER: 0, Role.FREE: 60, Role.LOCKED: 80, Role.TEST: 80}


@dataclass
class Matching:
    places: dict[int, int] = field(default_factory=dict)  # instructor's index to student's
    copies: dict[int, int] = field(default_factory=dict)  # student's index to instructor's
    certain: set[int] = field(default_factory=set)  # instructor's cells known by id or text


def same_text(one: str, other: str) -> bool:
    """Apart from blank lines and spaces at the ends of lines. Indentation may be the answer."""
    return one == other or _lines(one) == _lines(other)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.splitlines() if line.strip()]


def is_answered(cell: Cell, source: str) -> bool:
    return bool(source.strip()) and not same_text(source, cell.released)


def match(notebook: Notebook, found: list[Found]) -> Matching:
    """By grade id, then cell id, then text, and last by position between known cells."""
    cells, matching = notebook.cells, Matching()
    by_name = {cell.name: index for index, cell in enumerate(cells) if cell.name}
    # Some tools number the cells afresh at each save, so a number identifies nothing.
    by_id = {c.id: i for i, c in enumerate(cells) if not re.fullmatch(r"(cell-)?\d{1,4}", c.id)}
    claims = defaultdict(list)
    for place, cell in enumerate(found):
        index = by_name.get(cell.name, by_id.get(cell.id))
        if index is not None:
            claims[index].append(place)
    for index, places in claims.items():
        cell_id = cells[index].id
        places.sort(
            key=lambda p: (is_answered(cells[index], found[p].source), found[p].id == cell_id)
        )
        matching.places[index] = places.pop()
        matching.copies.update(dict.fromkeys(places, index))
    if len(matching.places) < len(cells):
        _match_by_text(cells, found, matching)
    matching.certain = set(matching.places)
    _match_by_position(cells, found, matching)
    return matching


def _match_by_text(cells: tuple[Cell, ...], found: list[Found], matching: Matching) -> None:
    taken = {*matching.places.values(), *matching.copies}
    indexes, places = defaultdict(list), defaultdict(list)
    for index, cell in enumerate(cells):
        if index not in matching.places:
            indexes[cell.kind, *cell.released.split()].append(index)
    for place, other in enumerate(found):
        if place not in taken:
            places[other.kind, *other.source.split()].append(place)
    for text, group in indexes.items():
        # An untouched answer says nothing, as the real one may be in a copy beside it.
        if len(group) == len(places[text]) and cells[group[0]].role is not Role.ANSWER:
            matching.places.update(zip(group, places[text], strict=True))


def _match_by_position(cells: tuple[Cell, ...], found: list[Found], matching: Matching) -> None:
    taken = {*matching.places.values(), *matching.copies}
    gap: list[int] = []
    start = 0
    for index in range(len(cells) + 1):
        if index < len(cells) and index not in matching.places:
            gap.append(index)
            continue
        end = matching.places.get(index, len(found))
        if gap:
            free = [place for place in range(start, end) if place not in taken]
            paired = _pair(gap, free, cells, found)
            matching.places.update(paired)
            taken.update(paired.values())
        gap, start = [], end + 1


def _pair(
    gap: list[int], free: list[int], cells: tuple[Cell, ...], found: list[Found]
) -> dict[int, int]:
    """Pair the missing cells with unknown ones that stand in their place, keeping the order."""
    one_for_one = [cells[i].kind for i in gap] == [found[p].kind for p in free]
    pairs = {}
    for index in gap:
        cell = cells[index]
        scores = {}
        for place in free[:1] if one_for_one else free:
            source = found[place].source
            likeness = fuzz.ratio(cell.released[:2000], source[:2000])
            if found[place].kind == cell.kind and likeness >= ALIKE[cell.role]:
                scores[place] = likeness
        if scores:
            pairs[index] = max(scores, key=scores.__getitem__)
        if scores or one_for_one:
            free = free[free.index(pairs.get(index, free[0])) + 1 :]
    return pairs
