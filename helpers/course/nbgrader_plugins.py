"""The classes that nbgrader_config.py names, by which nbgrader's commands and Formgrader do what `course` does."""

import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from fnmatch import filter as matching
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbconvert.exporters import Exporter, NotebookExporter
from nbgrader.converters import BaseConverter, GenerateFeedback, NbGraderException
from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.plugins import ExportPlugin

from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, PRACTICE, Course
from helpers.course.gradebook.scores import open_scores
from helpers.course.gradebook.status import outcomes, per_student
from helpers.course.gradebook.students import assignments_in_use
from helpers.course.grading.pool import Pool, usable_cores
from helpers.course.grading.run import grade_assignment
from helpers.course.grading.summary import moved
from helpers.course.lms.sheets.plain_export import unsettled, write_plain_export
from helpers.course.lms.students.roster import removal_test
from helpers.course.lms.students.submitters import typed_as
from helpers.course.lms.text import print_list
from helpers.course.release.contents import lecture_names
from helpers.course.release.publish import release
from helpers.course.reports.feedback import write_feedback
from helpers.course.sandbox.limits import Limits
from helpers.course.store.transactions import course_lock
from helpers.course.submitted import submitters


@contextmanager
def _class_of(converter: Any) -> Iterator[Course]:
    """Yield the class that one of nbgrader's converters works on, and report our errors as nbgrader's."""
    try:
        yield Course(converter.coursedir.root)
    except (CourseError, OSError) as error:
        converter.log.error(str(error))
        raise NbGraderException(str(error)) from None


class StampingExporter(NotebookExporter):
    """Takes over the whole conversion: nbgrader's own copies the key, and deletes the last release before it fails."""

    parent: Any  # nbgrader's GenerateAssignment

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.parent.convert_notebooks = self._release

    def _release(self) -> None:
        names = {Path(folder).name for folder in self.parent.assignments}
        with _class_of(self.parent) as course:
            # A pattern such as "*" passes over exams. One that is named alone is refused.
            names = {name for name in names if not course.is_exam(name)} or names
            lectures = lecture_names(course, course.assignments()) if LECTURES in names else []
            changed = release(course, sorted(names - {LECTURES, PRACTICE}), lectures)
        self.parent.log.info(f"release/ is up to date; files changed: {changed}.")


class ConfinedAutograder(NotebookExporter):
    """Takes over the whole conversion: nbgrader's own deletes a graded notebook before it knows that it can grade."""

    parent: Any  # nbgrader's Autograde

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.parent.convert_notebooks = self._grade_all

    def _grade_all(self) -> None:
        asked: dict[str, set[str]] = {}
        for folder in map(Path, sorted(self.parent.assignments)):
            if folder.parent.name not in self.parent.coursedir.student_id_exclude.split(","):
                asked.setdefault(folder.name, set()).add(folder.parent.name)
        with _class_of(self.parent) as course:
            with course_lock(course), Pool(course, Limits.from_settings(course.config.Grading), usable_cores()) as pool:
                troubles = [line for name in asked for line in self._grade(course, pool, name, asked[name])]
            for warning in pool.warnings():
                self.parent.log.warning(warning)
            if troubles:
                raise CourseError("\n".join(troubles))

    def _grade(self, course: Course, pool: Pool, assignment: str, asked: set[str]) -> list[str]:
        """Returns a line for each submission that stays ungraded."""
        with open_scores(course, read_problem_set(course, assignment)) as scores:
            run = grade_assignment(scores, pool, force=self.parent.force, only=asked)
        outcomes = run.outcomes
        for student in run.newly_graded:
            self.parent.set_permissions(assignment, student)
        self.parent.run_post_convert_hook()
        notes = (f"{each.student}: {note}" for each in outcomes if each.score is not None for note in each.notes)
        for line in (*moved(scores.moves), *run.rubric_changes, *notes):
            self.parent.log.warning(line)
        return [
            f"{each.student}'s {assignment} is ungraded. {each.notes[0]}" for each in outcomes if each.score is None
        ]


class FeedbackExporter(Exporter):
    """Named in nbgrader_config.py, it makes `nbgrader generate_feedback` and Formgrader do as `course feedback`."""


def _start(converter: Any) -> None:
    if not issubclass(converter.exporter_class, FeedbackExporter):
        return BaseConverter.start(converter)
    folders = converter.coursedir
    with _class_of(converter) as course:
        for assignment in matching(course.assignments(), folders.assignment_id) or [folders.assignment_id]:
            everybody = submitters(course, assignment)
            students = set(matching(everybody, folders.student_id)) - set(folders.student_id_exclude.split(","))
            if not students:
                raise CourseError(f"There is no such submission of {assignment}, so there is no feedback.")
            for line in write_feedback(course, assignment, None if students == set(everybody) else sorted(students)):
                converter.log.info(line)
            for student in students:
                converter.set_permissions(assignment, student)


# nbgrader looks for work in autograded/ before it calls any hook, and so would pass over ungraded work.
GenerateFeedback.start = _start


class CollectWithoutLinks(ExchangeCollect):
    """A link could lead to the instructor's files. nbgrader_config.py names this class."""

    src_records: list[dict[str, Any]]

    def init_src(self) -> None:
        super().init_src()
        is_removed = removal_test(Course(self.coursedir.root))
        for record in self.src_records:
            if is_removed(typed_as(record["username"])):
                self.log.warning("Not collected: a submission by a student who was removed.")
                record["username"] = ""
        self.src_records = [record for record in self.src_records if record["username"]]
        self.check_owner = False  # Every owner has been checked.

    def _path_to_record(self, path: str) -> dict[str, Any]:
        """A refused entry belongs to nobody, so it cannot hide the earlier work of the student whom it names."""
        try:
            record: dict[str, Any] = super()._path_to_record(path)
        except (ExchangeError, ValueError, OverflowError):
            self.log.warning("Not collected, as its name holds no time: %r", path)
        else:
            if not (owner := self._other_owner(Path(path), record["username"])):
                return record
            self.log.warning("Not collected, as the account %r handed it in under another name: %r", owner, path)
        return {"username": "", "filename": "", "timestamp": datetime.min}

    def _other_owner(self, entry: Path, student: str) -> str:
        """Return the account that made the entry, unless it is the student's or the instructor's."""
        if sys.platform == "win32" or not self.check_owner:
            return ""
        import pwd

        if (uid := entry.lstat().st_uid) == os.getuid():
            return ""
        try:
            owner = pwd.getpwuid(uid).pw_name
        except KeyError:
            return str(uid)
        # The Littlest JupyterHub puts jupyter- before each name.
        return "" if owner in (student, f"jupyter-{student}") else owner

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        # By descriptor, because the student can still swap a file for a link while we copy.
        with TemporaryDirectory() as plain:
            for folder, _, names, descriptor in os.fwalk(src):
                target = Path(plain, Path(folder).relative_to(src))
                target.mkdir(exist_ok=True)
                for name in names:
                    if not self._copy_file(name, descriptor, target / name):
                        self.log.warning("Left out, as a link, unreadable or too large: %r", f"{folder}/{name}")
            super().do_copy(plain, dest, log)

    def _copy_file(self, name: str, folder: int, target: Path) -> bool:
        try:
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError:
            return False
        with os.fdopen(descriptor, "rb") as source:
            facts = os.fstat(descriptor)
            if not stat.S_ISREG(facts.st_mode) or facts.st_size > 1000 * self.coursedir.max_file_size:
                return False
            with target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        return True


class CourseExportPlugin(ExportPlugin):
    """Makes `nbgrader export` write what `course export` writes. nbgrader_config.py names it."""

    parent: Any  # nbgrader's ExportApp

    def export(self, gradebook: object) -> None:
        path, students = Path(self.to or "grades.csv"), set(map(str, self.student))
        try:
            course = Course(self.parent.coursedir.root)
            course.db_url = self.parent.coursedir.db_url
            named = list(map(str, self.assignment))
            names = course.assignments(named, exams=True) if named else assignments_in_use(course)
            results = [each for name in names for each in per_student(outcomes(course, name))]
            results = [each for each in results if not students or each.student in students]
            write_plain_export(course, results, path)
        except (CourseError, OSError) as error:
            self.parent.fail("%s", error)
        for heading, lines in unsettled(results).items():
            print_list(heading, lines)
        self.log.info("Exported grades to %s", path)
