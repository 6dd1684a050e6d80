"""What is known of each student's work on a lesson. Feedback, report and export read this."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum


class Status(StrEnum):
    GRADED = "graded"
    AWAITS_MARKING = "awaits marking"
    NEEDS_REVIEW = "needs review"
    NOT_GRADED = "not graded yet"
    NOT_SUBMITTED = "not submitted"


@dataclass(frozen=True)
class Mark:
    """One test cell or written answer."""

    name: str  # the cell's grade id
    notebook: str
    max_score: float
    score: float | None  # None until it is graded or marked
    manual: bool  # whether a person has to mark it
    answer: str = ""  # the student's code or text
    mistakes: tuple[str, ...] = ()
    message: str = ""  # fit to show the student: no solution, hidden test or hidden input
    comment: str = ""  # the marker's


@dataclass(frozen=True)
class Result:
    student: str
    lesson: str
    status: Status
    max_score: float
    marks: tuple[Mark, ...] = ()
    name: str = ""
    reason: str = ""  # why it needs review
    repairs: tuple[str, ...] = ()
    submitted_at: datetime | None = None  # in UTC
    late_penalty: float = 0.0
    given: dict[str, str] = field(default_factory=dict)  # such as the project's key

    @property
    def score(self) -> float | None:
        """The marks so far, less any late penalty. None, never 0, when nothing was graded."""
        if self.status not in (Status.GRADED, Status.AWAITS_MARKING):
            return None
        return max(0.0, sum(mark.score or 0.0 for mark in self.marks) - self.late_penalty)
