"""What a grading run tells the instructor at its end."""

from dataclasses import dataclass, field

from descentlab_course.grading.graded import Graded
from descentlab_course.grading.store import Change

NAMED = 12  # in a larger class, the students who were simply graded are only counted


@dataclass
class Summary:
    lesson: str
    graded: list[str] = field(default_factory=list)
    unchanged: int = 0
    awaiting: int = 0
    review: dict[str, str] = field(default_factory=dict)
    repairs: dict[str, list[str]] = field(default_factory=dict)
    moved: dict[str, tuple[float, float | None]] = field(default_factory=dict)
    set_aside: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add(self, student: str, graded: Graded, change: Change) -> None:
        if graded.reason:
            self.review[student] = graded.reason
        else:
            self.graded.append(student)
        if graded.repairs:
            self.repairs[student] = graded.repairs
        if change.before is not None and change.before != change.after:
            self.moved[student] = change.before, change.after
        if change.set_aside:
            self.set_aside[student] = list(dict.fromkeys(change.set_aside))

    def text(self) -> str:
        lines = [
            f"{self.lesson}: {len(self.graded)} graded, {self.unchanged} unchanged, "
            f"{len(self.review)} to review."
        ]
        if 0 < len(self.graded) <= NAMED:
            lines.append(f"  Graded: {', '.join(sorted(self.graded))}")
        sections = {
            "Repaired": {name: " ".join(notes) for name, notes in self.repairs.items()},
            "Marks that moved, before any late penalty": {
                name: f"{before:g} -> {'no score' if after is None else format(after, 'g')}"
                for name, (before, after) in self.moved.items()
            },
            "Manual marks and comments set aside, as the answer has changed": {
                name: ", ".join(cells) for name, cells in self.set_aside.items()
            },
            "Needs review, with no score": self.review,
        }
        for title, entries in sections.items():
            if entries:
                lines.append(f"  {title}:")
                lines += [f"    {names}: {text}" for names, text in _grouped(entries)]
        if self.awaiting:
            lines.append(f"  Submissions with answers to mark in Formgrader: {self.awaiting}")
        lines += [f"  Warning: {warning}" for warning in self.warnings]
        # A name must not be able to steer the terminal.
        return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _grouped(entries: dict[str, str]) -> list[tuple[str, str]]:
    """A line for each student, or one for a crowd with the same text, as after an edited test."""
    groups: dict[str, list[str]] = {}
    for name, text in sorted(entries.items()):
        groups.setdefault(text, []).append(name)
    lines = []
    for text, names in groups.items():
        lines += [(who, text) for who in ([", ".join(names)] if len(names) > NAMED else names)]
    return sorted(lines)
