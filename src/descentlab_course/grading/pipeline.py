"""The pipeline for one submission: choose, repair, run, judge. Every driver calls this."""

import json
from dataclasses import replace

from nbformat.v4 import new_code_cell, new_notebook

from descentlab_course.errors import CourseError
from descentlab_course.grading.child.confine import Policy
from descentlab_course.grading.choosing import choose_files, choose_notebooks
from descentlab_course.grading.database import cell_key
from descentlab_course.grading.graded import Graded, GradedCell
from descentlab_course.grading.launcher import Launcher
from descentlab_course.grading.lesson import Lesson, Notebook, Role
from descentlab_course.grading.parts import Tests
from descentlab_course.grading.repair import Repaired, repair
from descentlab_course.grading.retyped import rearrange
from descentlab_course.grading.running import Files, Run, Runner
from descentlab_course.grading.script import SLOWER_THAN_SOURCE, Timing
from descentlab_course.grading.session import Interrupted
from descentlab_course.grading.settings import Grading
from descentlab_course.grading.submission import TIMESTAMP, NeedsReview, Submission
from descentlab_course.grading.watchdog import Watchdog


class Pipeline:
    """Grades submissions of one lesson, from any number of threads."""

    def __init__(
        self, lesson: Lesson, settings: Grading, policy: Policy, launcher: Launcher, secret: bytes
    ) -> None:
        for notebook in lesson.notebooks:
            language = notebook.metadata.get("kernelspec", {}).get("language", "python")
            if language.lower() != "python":
                raise CourseError(f"{lesson.name} is in {language}: only Python can be graded.")
        self.lesson = lesson
        self.warnings: list[str] = []
        self._support = {name: path.read_bytes() for name, path in lesson.support.items()}
        code = [v.decode(errors="replace") for k, v in self._support.items() if k.endswith(".py")]
        tests = {nb: Tests(nb, secret + lesson.name.encode(), code) for nb in lesson.notebooks}
        timings = {
            nb: Timing(settings.seconds_for_a_cell(t.uses_checks)) for nb, t in tests.items()
        }
        watchdog = Watchdog(settings.memory_mb, settings.disk_mb)
        policy = replace(policy, scratch_root=str(launcher.folder))
        self._runner = Runner(launcher, watchdog, policy, tests, timings, settings.notebook_seconds)
        try:
            self._try_the_source()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Kill what still runs. Any `grade` in progress raises Interrupted."""
        self._runner.watchdog.close()

    def grade(self, submission: Submission) -> Graded:
        graded = Graded(submission.digest, submission.submitted_at, repairs=[*submission.notes])
        try:
            if submission.refusal:
                raise NeedsReview(submission.refusal)
            self._grade(submission, graded)
        except (CourseError, Interrupted, OSError):
            raise
        except Exception as error:  # one submission must never halt the class
            reason = str(error) if isinstance(error, NeedsReview) else f"grading failed: {error!a}"
            return Graded(graded.submission_digest, graded.submitted_at, reason)
        return graded

    def _grade(self, submission: Submission, graded: Graded) -> None:
        lesson = self.lesson
        chosen = choose_notebooks(lesson, submission, graded.repairs)
        # As in nbgrader, a file that is the student's to edit never comes from the source.
        files = {name: data for name, data in self._support.items() if name not in lesson.editable}
        files |= choose_files(lesson, submission, graded.repairs)
        graded.files |= files
        if len(chosen) > 1:  # one notebook may `%run` another
            names = (f"{notebook.name}.ipynb" for notebook in chosen)
            files |= {name: submission.files[name] for name in names if name in submission.files}
        runs = self._run({nb: repair(nb, found) for nb, found in chosen.items() if found}, files)
        for run in runs:
            for cell in run.repaired.cells:
                if cell.id in run.judged and run.judged[cell.id].score > (cell.points or 0.0):
                    raise NeedsReview(
                        f"the test {cell.name} gave more than its {cell.points:g} points"
                    )
            graded.add(run, f"{run.notebook.name}: " if len(chosen) > 1 else "")
        for notebook in (notebook for notebook, found in chosen.items() if not found):
            for cell in (cell for cell in notebook.cells if cell.points is not None):
                missing = GradedCell("", 0.0, message="This notebook was not submitted.")
                graded.cells[cell_key(notebook.name, cell.name)] = missing
        if submission.submitted_at:
            graded.files[TIMESTAMP] = submission.stamp.encode()

    def _run(self, work: dict[Notebook, Repaired], files: Files) -> list[Run]:
        """From the top, and then once more if a failed test's answer may be out of place."""
        runs = self._runner.run(work, files)
        others = {}
        for run in runs:
            failed = {cell_id for cell_id, judged in run.judged.items() if judged.failure}
            if failed and (other := rearrange(run.notebook, run.repaired, failed)):
                others[run.notebook] = other
        if not others:
            return runs
        again = self._runner.run(work | others, files)
        return [max(*pair, key=_merit) for pair in zip(runs, again, strict=True)]

    def _try_the_source(self) -> None:
        """Run the instructor's solutions, to learn what is slow and to catch a broken test."""
        runner = self._runner
        patient = {nb: Timing(SLOWER_THAN_SOURCE * t.seconds) for nb, t in runner.timings.items()}
        work = {nb: Repaired(list(nb.solved)) for nb in self.lesson.notebooks}
        trial = replace(runner, timings=patient, policy=replace(runner.policy, as_nobody=False))
        files = dict(self._support)
        if len(work) > 1:
            files |= {f"{nb.name}.ipynb": _runnable(nb) for nb in work}
        try:
            runs = trial.run(work, files, list_modules=True)
        except NeedsReview as problem:
            raise CourseError(
                f"The source of {self.lesson.name} does not run: {problem}."
            ) from None
        for run in runs:
            runner.launcher.preload(run.modules)
            measured = runner.timings[run.notebook].measured
            replies = [(step.cell.id, step.reply) for step in run.scored.steps if step.reply]
            for cell_id, reply in replies:
                measured[cell_id] = measured.get(cell_id, 0.0) + reply.seconds
            hindered = next(filter(None, (r.hindered or r.stopped for _, r in replies)), "")
            for cell in (cell for cell in run.repaired.cells if cell.role is Role.TEST):
                judged = run.judged[cell.id]
                if judged.score > (cell.points or 0.0):  # so its last value is not meant as credit
                    runner.tests[run.notebook].parts[cell.id][-1].request["scored"] = False
                if not judged.failure:
                    continue
                problem_text = f"The solution in {run.notebook.name} fails its own test {cell.name}"
                if hindered:
                    raise CourseError(
                        f"{problem_text}, so nobody was graded. It met this: {hindered}\n"
                        "Students' code gets no network, no shell and no files but those in the "
                        "lesson's folder, and only this environment's packages. Supply what is "
                        "missing, change the limits in c.Grading (`readable` lists more folders), "
                        "or grade with --trusted."
                    )
                self.warnings.append(f"{problem_text}.")


def _runnable(notebook: Notebook) -> bytes:
    cells = [new_code_cell(cell.source) for cell in notebook.solved if cell.kind == "code"]
    return json.dumps(new_notebook(cells=cells)).encode()


def _merit(run: Run) -> tuple[float, int]:
    """Between equal scores, the run in which tests saw the student's code and not a stub."""
    seen, reached = False, 0
    for cell in run.repaired.cells:
        if cell.role is Role.TEST:
            reached += seen
        elif cell.role is Role.ANSWER or (cell.role is Role.OWN and cell.kind == "code"):
            seen = cell.edited
    return run.score, reached
