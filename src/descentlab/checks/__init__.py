"""Checks that name the mistake. docs/exercises.md describes them and how to add an exercise."""

from descentlab.checks.cases import Draw, Drawn, drawn
from descentlab.checks.model import Exercise, Mistake, Trial, Verdict
from descentlab.checks.notebook import CheckFailed, check, diagnose, progress
from descentlab.checks.questions import Choice, Number
from descentlab.checks.registry import lookup, mistake_title, register
from descentlab.checks.steps import judge, observe, plan

__all__ = [
    "CheckFailed",
    "Choice",
    "Draw",
    "Drawn",
    "Exercise",
    "Mistake",
    "Number",
    "Trial",
    "Verdict",
    "check",
    "diagnose",
    "drawn",
    "judge",
    "lookup",
    "mistake_title",
    "observe",
    "plan",
    "progress",
    "register",
]
