"""`descentlab grade`: the pipeline on every core, for whatever has changed."""

import os
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing

import psutil
from tqdm import tqdm

from descentlab_course.course import Course
from descentlab_course.errors import CourseError
from descentlab_course.grading import database
from descentlab_course.grading.graded import Graded
from descentlab_course.grading.late import apply_late_plugin, has_own_late_plugin
from descentlab_course.grading.launcher import Launcher
from descentlab_course.grading.notebooks import valid_text
from descentlab_course.grading.office import Desk, exclusive
from descentlab_course.grading.pipeline import Pipeline
from descentlab_course.grading.policy import course_policy
from descentlab_course.grading.settings import load_settings
from descentlab_course.grading.submission import students_of
from descentlab_course.grading.summary import Summary

SAVE_EVERY = 0.5  # seconds, which is the most work that a killed run has to do again


def grade_course(
    course: Course,
    lessons: Iterable[str] | None = None,
    *,
    trusted: bool = False,
    force: bool = False,
    students: Iterable[str] = (),
    jobs: int | None = None,
    progress: bool = False,
    launcher: Launcher | None = None,
) -> list[Summary]:
    """Grade submitted/ into autograded/ and the gradebook, and say what happened in each lesson."""
    settings = load_settings(course.config)
    policy = course_policy(course, settings, trusted)
    names = course.lessons(*([lessons] if isinstance(lessons, str) else lessons or ()))
    classes = _classes(course, names, set(students))
    with ExitStack() as stack:
        stack.enter_context(exclusive(course))
        launcher = launcher or stack.enter_context(Launcher())
        db = stack.enter_context(database.connect(course))
        summaries = []
        for name, members in classes.items():
            desk, summary = Desk(course, name, db, settings, policy), Summary(name)
            if waiting := list(_changed(desk, members, force, summary)):
                launcher.warm_up()
                with closing(desk.pipeline(launcher)) as pipeline:
                    summary.warnings = pipeline.warnings
                    hide = None if progress else True  # None: show it on a terminal
                    with tqdm(desc=name, total=len(waiting), disable=hide, leave=False) as bar:
                        count = jobs or _default_jobs(settings.memory_mb)
                        _grade_all(desk, pipeline, waiting, count, summary, bar)
                if has_own_late_plugin(course):
                    apply_late_plugin(course, name, summary.graded)
            summary.awaiting = desk.store.awaiting_marking()
            summaries.append(summary)
        return summaries


def _classes(course: Course, lessons: list[str], asked: set[str]) -> dict[str, list[str]]:
    classes = {lesson: students_of(course, lesson) for lesson in lessons}
    if unknown := asked.difference(*classes.values()):
        raise CourseError(f"There is no submission from {min(unknown)!r} to grade.")
    excluded = set(course.layout.student_id_exclude.split(","))
    for members in classes.values():
        members[:] = [name for name in members if name in asked or not (asked or name in excluded)]
    return {lesson: members for lesson, members in classes.items() if members}


def _changed(desk: Desk, students: list[str], force: bool, summary: Summary) -> Iterator[str]:
    done = {} if force else desk.store.up_to_date()
    for student in students:
        digest, reason = done.get(student, ("", ""))
        if valid_text(student) != student:
            summary.review[valid_text(student)] = "the folder's name is not valid text: rename it"
        elif not digest or desk.submission(student).digest != digest:
            yield student
        elif reason:
            summary.review[student] = reason
        elif desk.is_filed(student):
            summary.unchanged += 1
        else:
            yield student


def _grade_all(
    desk: Desk, pipeline: Pipeline, students: list[str], jobs: int, summary: Summary, bar: tqdm
) -> None:
    """Threads wait on the students' processes. This one alone writes the gradebook."""

    def grade(student: str) -> tuple[str, Graded]:
        return student, desk.grade(student, pipeline)

    def save() -> None:
        for student, change in desk.store.save(batch).items():
            summary.add(student, batch[student], change)
        batch.clear()

    batch: dict[str, Graded] = {}
    running: set[Future[tuple[str, Graded]]] = set()
    queue, saved = students[::-1], time.monotonic()
    with ThreadPoolExecutor(jobs) as pool:
        try:
            while queue or running:
                while queue and len(running) < 2 * jobs:
                    running.add(pool.submit(grade, queue.pop()))
                done, running = wait(running, SAVE_EVERY, FIRST_COMPLETED)
                batch.update(future.result() for future in done)
                bar.update(len(done))
                if batch and time.monotonic() - saved > SAVE_EVERY:
                    save()
                    saved = time.monotonic()
        finally:
            pipeline.close()
            pool.shutdown(cancel_futures=True)
            desk.store.db.rollback()
            batch.update(f.result() for f in running if not f.cancelled() and not f.exception())
            save()


def _default_jobs(memory_mb: int) -> int:
    """One more than the cores, to cover waiting, but no more than memory could hold."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    room = psutil.virtual_memory().total // (memory_mb << 20)
    return int(max(1, min((cores or 1) + 1, room)))
