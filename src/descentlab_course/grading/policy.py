"""Decides how students' code is confined on this system, and what it must not read."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from descentlab_course import shipped
from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading import launcher
from descentlab_course.grading.child.confine import Policy
from descentlab_course.grading.settings import Grading

CANNOT_CONFINE = """\
Students' code cannot be confined here, as {cause}. Nothing has been run. To go on, either
  - grade on Linux 5.13 or later with Landlock and libseccomp: WSL 2 on Windows, or a container
    (Docker, Podman) with the course's folder mounted; or
  - if you trust every submission with your files and your account, run `descentlab grade --trusted`
    (for nbgrader's own commands, set c.Grading.trusted = True in nbgrader_config.py)."""


def has_landlock() -> bool:
    if not launcher.CAN_FORK:
        return False
    try:
        import landlockpy

        return landlockpy.supported()
    except (ImportError, OSError):
        return False


def has_seccomp() -> bool:
    if not launcher.CAN_FORK:
        return False
    try:
        import pyseccomp

        return bool(pyseccomp.get_api() >= 2)
    except (ImportError, OSError, RuntimeError):
        return False


def course_policy(course: Course, settings: Grading, trusted: bool) -> Policy:
    """Full confinement or a refusal, unless the instructor has asked for none."""
    if trusted or settings.trusted:
        return _policy(settings, [], [], landlock=False, seccomp=False)
    if not launcher.CAN_FORK:
        raise CourseError(CANNOT_CONFINE.format(cause="this is not Linux"))
    if not has_landlock():
        raise CourseError(CANNOT_CONFINE.format(cause="this kernel does not offer Landlock"))
    if not has_seccomp():
        raise CourseError(CANNOT_CONFINE.format(cause="seccomp or libseccomp is missing"))
    steps = (course.source, course.release)
    hidden = [step(lesson) for step in steps for lesson in course.lessons()]
    for step in (course.submitted, course.autograded, course.feedback):
        hidden.append(Path(str(step("\0", "\0")).partition("\0")[0]))
    hidden += [course.private, Path(course.db_url.removeprefix("sqlite:///"))]
    # With nbgrader's layout turned round, a student's folder may start at the course's root.
    hidden = [path for path in hidden if path != course.root]
    return _policy(settings, hidden, [course.root], landlock=True, seccomp=True)


def container_policy(settings: Grading, hidden: list[Path]) -> Policy:
    """As much as the kernel offers. Without Landlock, root can still become another user."""
    policy = _policy(settings, hidden, [], has_landlock(), has_seccomp())
    is_root = sys.platform == "linux" and os.geteuid() == 0
    return replace(policy, as_nobody=is_root and not policy.landlock)


def _policy(
    settings: Grading, hidden: list[Path], homes: list[Path], landlock: bool, seccomp: bool
) -> Policy:
    hidden, homes = [*hidden, shipped.PACKAGE], [*homes, Path.home()]
    if shipped.folder("source").parent == shipped.CHECKOUT:
        homes.append(shipped.CHECKOUT)
        hidden += [shipped.CHECKOUT / name for name in ("source", "notebooks", "tests", ".git")]
    return Policy(
        landlock,
        seccomp,
        tuple(map(str, hidden)),
        tuple(map(str, homes)),
        tuple(str(Path(path).expanduser().resolve()) for path in settings.readable),
        settings.memory_mb,
        settings.disk_mb,
    )
