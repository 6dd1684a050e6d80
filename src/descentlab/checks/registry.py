"""Every exercise and question, by name."""

import pkgutil
from functools import cache
from importlib import import_module

from descentlab import exercises
from descentlab.checks.model import Exercise
from descentlab.checks.questions import Choice, Number

Entry = Exercise | Choice | Number

# Ids that do not read well with their hyphens taken out.
TITLES = {
    "broadcast-column": "Column minus row makes a table",
    "caret-for-power": "^ written for a power",
    "extra-factor-two": "Extra factor of 2",
    "extra-half": "Extra factor of ½",
    "half-m-precedence": "No brackets around 2m",
    "hard-coded-m": "Number of examples typed in",
    "hard-coded-value": "Value typed in, not computed",
    "index-used-as-bias": "Loop counter used for b",
    "infinite-loop": "Endless loop",
    "missing-bias": "b left out",
    "missing-half": "The ½ left out",
    "missing-mean": "Not divided by m",
    "missing-x-factor": "Error not multiplied by x",
    "mutates-input": "Changes its input",
    "off-by-one-range": "Loop is off by one",
    "overwrite-instead-of-accumulate": "Total replaced, not added to",
    "residual-missing-parentheses": "b has the wrong sign in the error",
    "uninitialised-accumulator": "Total not started at 0",
    "uses-global": "Uses a notebook variable",
    "x-factor-precedence": "Only part of the error multiplied by x",
}


@cache
def entries() -> dict[str, Entry]:
    """What the modules of `descentlab.exercises` list, and whatever has been registered since."""
    found = pkgutil.iter_modules(exercises.__path__)
    modules = [import_module(f"{exercises.__name__}.{module.name}") for module in found]
    lists = [getattr(module, kind, []) for kind in ("EXERCISES", "QUESTIONS") for module in modules]
    return {entry.name: entry for listed in lists for entry in listed}


def register(entry: Entry) -> None:
    """Add an exercise or question. Registering it again, for the same lesson, replaces it."""
    known = entries().get(entry.name)
    if known is not None and known.lesson != entry.lesson:
        raise ValueError(f"The name {entry.name} is taken by lesson {known.lesson}.")
    entries()[entry.name] = entry


def lookup(name: str) -> Entry:
    """The exercise or question of this name. Raises KeyError if there is none."""
    return entries()[name]


def mistake_title(mistake: str) -> str:
    """A few plain words for a mistake's id."""
    known = (m for e in entries().values() if isinstance(e, Exercise) for m in e.mistakes)
    title = TITLES.get(mistake) or next((m.title for m in known if m.id == mistake and m.title), "")
    if mistake.startswith("answered-"):
        return f"Answered {mistake.removeprefix('answered-')}"
    return title or mistake.replace("-", " ").capitalize()
