"""One grading pipeline: repair, run confined, judge, record.

`grade_course` grades a course into its gradebook, and `grade_folder` grades one folder with no
gradebook. Both load on first use, because students' processes import this package too and must
stay small.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from descentlab_course.grading.driver import grade_course
    from descentlab_course.grading.folder import grade_folder

__all__ = ["grade_course", "grade_folder"]
_MODULES = {"grade_course": "driver", "grade_folder": "folder"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
