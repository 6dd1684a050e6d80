"""Rebuilds the instructor's notebook around a student's answers and own cells."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from descentlab_course.grading.lesson import Cell, Notebook, Role
from descentlab_course.grading.matching import is_answered, match, same_text
from descentlab_course.grading.notebooks import Found


@dataclass
class Repaired:
    cells: list[Cell]
    notes: list[str] = field(default_factory=list)
    overwritten: list[Cell] = field(default_factory=list)  # the student's text of locked cells


def repair(notebook: Notebook, found: list[Found]) -> Repaired:
    """The instructor's cells in the instructor's order, each followed by what the student added.

    No metadata of the student's survives, so neither can a tag such as `skip-execution`.
    """
    matching, repaired = match(notebook, found), Repaired([])
    changes: dict[str, list[str]] = defaultdict(list)
    indexes = {place: index for index, place in matching.places.items()}

    added: dict[int, list[Cell]] = defaultdict(list)
    anchor = -1
    for place, other in enumerate(found):
        if place in indexes:
            anchor = indexes[place]
            continue
        if (index := matching.copies.get(place)) is not None:
            original = notebook.cells[index]
            changes["Duplicated"].append(original.name or original.id)
            texts = (original.released, found[matching.places[index]].source)
            if any(same_text(other.source, text) for text in texts):
                continue
        # An own cell may rely on set-up that was deleted just before it, so it comes after that.
        while _is_lost_set_up(notebook, anchor + 1, matching.places):
            anchor += 1
        if other.source.strip():
            added[anchor].append(_own(other, f"student-cell-{place + 1}"))

    repaired.cells += added[-1]
    for index, cell in enumerate(notebook.cells):
        if index not in matching.places:
            if cell.name:
                changes["Missing, and put back"].append(cell.name)
        else:
            other = found[matching.places[index]]
            if cell.name and other.name != cell.name:
                changes["Recognised without metadata"].append(cell.name)
            if cell.role in (Role.ANSWER, Role.FREE):
                if cell.role is Role.ANSWER and other.kind != cell.kind:
                    changes["Changed back to the right kind of cell"].append(cell.name)
                cell = _filled_in(cell, other)
            elif not same_text(other.source, cell.released):
                changes["The course's current version of these locked cells was used"].append(
                    cell.name
                )
                repaired.overwritten.append(_own(other, f"student-{cell.id}"))
        repaired.cells += [cell, *added[index]]
    if found:
        repaired.notes = [f"{what}: {', '.join(dict.fromkeys(n))}." for what, n in changes.items()]
    return repaired


def _is_lost_set_up(notebook: Notebook, index: int, places: dict[int, int]) -> bool:
    lost = index < len(notebook.cells) and index not in places
    return lost and notebook.cells[index].role in (Role.LOCKED, Role.FREE)


def _own(found: Found, cell_id: str) -> Cell:
    return Cell(cell_id, found.kind, found.source, Role.OWN, "", {}, found.attachments, True)


def _filled_in(cell: Cell, found: Found) -> Cell:
    if found.source.strip() == cell.released.strip():
        return cell
    if cell.role is Role.ANSWER and not is_answered(cell, found.source):
        return cell
    kind = cell.kind if cell.role is Role.ANSWER else found.kind
    return replace(cell, kind=kind, source=found.source, attachments=found.attachments, edited=True)
