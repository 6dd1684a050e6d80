"""Data for the lessons: four shipped sets, a personal one, and the learner's own files."""

from descentlab.data.cafe import normal_key, personal
from descentlab.data.errors import DataError
from descentlab.data.labels import label
from descentlab.data.reading.read import read_csv
from descentlab.data.shipped import anscombe, houses, marks, penguins

__all__ = [
    "DataError",
    "anscombe",
    "houses",
    "label",
    "marks",
    "normal_key",
    "penguins",
    "personal",
    "read_csv",
]
