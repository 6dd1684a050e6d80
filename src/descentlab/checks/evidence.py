"""Evidence as the judge reads it. It came from the learner's process, so nothing is assumed."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from descentlab.checks.model import Case, Exercise, Trial
from descentlab.checks.values import from_plain, printable

Line = tuple[int, str] | None


class Finding(NamedTuple):
    """One thing to tell the learner. With no id, it describes what was seen and names no cause."""

    id: str | None
    why: str
    line: Line = None


@dataclass(frozen=True)
class Run:
    """One call: its inputs, the right answer, and what the learner's function did."""

    case: Case
    want: Any
    got: Any
    right: bool
    error: str  # the exception's type, "endless", "input", or ""
    detail: str
    line: Line
    changed: str
    printed: str
    locals: list[Any]  # if it returned None: its variables, the last to be assigned first


class Clues:
    """What was seen in the learner's code."""

    def __init__(self, clues: dict[str, Any]) -> None:
        self.signs = {str(k): read_line(v) for k, v in clues.get("signs", {}).items()}
        self.globals = {printable(k): read_line(v) for k, v in clues.get("globals", {}).items()}
        self.numbers = [float(number) for number in clues.get("numbers", [])[:40]]
        self.unread = [str(name) for name in clues.get("unread", [])]
        self.without_globals = clues.get("without_globals")

    def show(self, needs: str) -> bool:
        """Whether every sign listed is there, and every one marked "!" is not."""
        return all((s.lstrip("!") in self.signs) != s.startswith("!") for s in needs.split())

    def finding(self, mistake: str | None, why: str, at: str = "") -> Finding:
        return Finding(mistake, why, self.signs.get(at))


def read_line(place: Any) -> Line:
    return None if place is None else (int(place[0]) % 1_000_000, printable(place[1]))


def read_runs(exercise: Exercise, trial: Trial, reported: Any) -> list[Run]:
    """Raises if the runs are malformed. They may stop early only after one that went wrong."""
    runs = []
    for case, want, run in zip(trial.cases, exercise.answers(trial), reported, strict=False):
        error, detail, place = ("", "", None) if "value" in run else run["error"]
        got = from_plain(run.get("value"))
        runs.append(
            Run(
                case=case,
                want=want,
                got=got,
                right="value" in run and exercise.agrees(got, want, trial),
                error=printable(error),
                detail=printable(detail),
                line=read_line(place),
                changed=run["changed"] if run.get("changed") in exercise.inputs else "",
                printed=str(run.get("printed", ""))[:10_000],
                locals=from_plain(run.get("locals", [])[:12]),
            )
        )
    if len(reported) != len(trial.cases) and not runs[-1].error:
        raise ValueError("there must be one run for each case")
    return runs
