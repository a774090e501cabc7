"""A course folder: its settings, its assignments and its gradebook."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from traitlets.config.loader import PyFileConfigLoader

from helpers.course.errors import CourseError

if TYPE_CHECKING:  # Importing nbgrader takes a second.
    from nbgrader.api import Gradebook

CONFIG_FILE = "nbgrader_config.py"
LECTURES, PRACTICE = "lectures", "practice"
STATE = ".course"
# One cell with this tag makes its notebook an exam. Unlike a name, a tag stays with a copy of the folder or the cell.
EXAM_TAG = "exam"


class Course:
    """The folder that holds `nbgrader_config.py` and `source/`."""

    def __init__(self, root: Path | str) -> None:
        self.root = Path(root).resolve()
        if not (self.root / CONFIG_FILE).is_file():
            raise CourseError(
                f"{self.root} is not a course folder: it has no {CONFIG_FILE}. "
                "Change to your course's folder, or make one with `course init DIR`."
            )
        try:
            self.config = PyFileConfigLoader(CONFIG_FILE, str(self.root)).load_config()
        except Exception as error:
            raise CourseError(f"{CONFIG_FILE} cannot be read: {type(error).__name__}: {error}") from error
        self.configured_root = self.config.CourseDirectory.get("root", "")  # which only nbgrader uses
        self.config.CourseDirectory.root = str(self.root)
        for section in (self.config.Execute, self.config.ExecutePreprocessor):
            if type(timeout := section.get("timeout")) is int and timeout > 0:
                self.config.Grading.setdefault("cell_seconds", timeout)
        self.course_id: str = self.config.CourseDirectory.get("course_id", "default_course")
        self.db_url: str = self.config.CourseDirectory.get("db_url", f"sqlite:///{self.root / 'gradebook.db'}")
        self.source = self._step("source")
        self.release = self._step("release")
        self.submitted = self._step("submitted")
        self.attempts = self.submitted / ".attempts"
        self.autograded = self._step("autograded")
        self.feedback = self._step("feedback")

    def _step(self, name: str) -> Path:
        return self.root / self.config.CourseDirectory.get(f"{name}_directory", name)

    @property
    def timezone(self) -> ZoneInfo:
        name = self.config.Course.get("timezone", "UTC")
        try:
            return ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, TypeError) as error:
            raise CourseError(
                f"c.Course.timezone = {name!r} in {CONFIG_FILE} is not a time zone. Write one like 'Europe/Brussels'."
            ) from error

    def assignments(self, names: Iterable[str] = (), exams: bool = False) -> list[str]:
        """The named assignments, or all of them. `ps2` is short for `ps2-pca-by-hand`.

        Without `exams`, an exam is not among all, and is refused if it is named.
        """
        known = sorted({path.parent.name for path in self.source.glob("[!.]*/*.ipynb")} - {LECTURES})
        named = list(dict.fromkeys(self._assignment(name, known) for name in names))
        for name in named:
            if not exams and self.is_exam(name):
                raise CourseError(
                    f"{name} is a paper exam, so students neither get it nor hand it in as a notebook. "
                    f"`course exam {name}` prints it and takes its marks. "
                    f"If it is meant as homework, remove the tag `{EXAM_TAG}` from its cells."
                )
        return named or [name for name in known if exams or not self.is_exam(name)]

    def is_exam(self, assignment: str) -> bool:
        return any(holds_exam(path.read_bytes()) for path in (self.source / assignment).glob("[!.]*.ipynb"))

    @staticmethod
    def _assignment(name: str, known: list[str]) -> str:
        typed = Path(name).name.casefold()
        matches = [each for each in known if each.casefold() == typed] or [
            each for each in known if each.casefold().startswith(f"{typed}-")
        ]
        if len(matches) > 1:
            raise CourseError(f"{name!r} is ambiguous: it could be {' or '.join(matches)}. Type more of the name.")
        if not matches:
            raise CourseError(f"There is no assignment called {name!r}. This course has: {', '.join(known)}.")
        return matches[0]

    def feedback_zip(self, assignment: str) -> Path:
        return self.root / "uploads" / f"{assignment}-feedback.zip"

    def short_name(self, assignment: str) -> str:
        """`ps2`, unless another assignment starts so too."""
        start = assignment.partition("-")[0]
        starts = [name.partition("-")[0] for name in self.assignments(exams=True)]
        return start if starts.count(start) == 1 else assignment

    def source_notebooks(self, assignment: str) -> list[Path]:
        """The instructor's notebooks, in the order in which they are run."""
        if not (found := sorted((self.source / assignment).glob("[!.]*.ipynb"))):
            raise CourseError(f"{self.source / assignment} holds no notebook.")
        return found

    def source_notebook(self, assignment: str) -> Path:
        """The instructor's copy, of an assignment that must be one notebook."""
        if len(found := self.source_notebooks(assignment)) > 1:
            raise CourseError(
                f"{self.source / assignment} holds {len(found)} notebooks, which only a plain nbgrader assignment "
                "may. Give each notebook a folder of its own."
            )
        return found[0]

    def notebook_name(self, assignment: str) -> str:
        """The name of the file in autograded/. Several notebooks are joined there, under the assignment's name."""
        first, *others = self.source_notebooks(assignment)
        return f"{assignment}.ipynb" if others else first.name

    def gradebook(self) -> "Gradebook":
        """nbgrader's gradebook, for use in a `with` statement."""
        from nbgrader import api

        # To create a gradebook nbgrader runs the `alembic` program, which is on PATH only in an activated environment.
        api.get_alembic_version = _schema_version
        return api.Gradebook(self.db_url, self.course_id)


def holds_exam(content: bytes) -> bool:
    """Whether a file is a notebook with a cell of an exam. A damaged notebook that may have one counts too."""
    if f'"{EXAM_TAG}"'.encode() not in content.lower():
        return False
    try:
        tags = [tag for cell in json.loads(content)["cells"] for tag in cell["metadata"].get("tags", ())]
        return EXAM_TAG in map(str.lower, tags)
    except (ValueError, KeyError, TypeError, AttributeError):
        return b'"cell_type"' in content and b'"tags"' in content


def _schema_version() -> str:
    from alembic.script import ScriptDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    return str(ScriptDirectory(ALEMBIC_DIR).get_current_head())
