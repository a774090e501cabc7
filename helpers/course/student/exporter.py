"""nbgrader_config.py names this class, so that Formgrader's Generate does what `course release` does."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, Course
from helpers.course.release.command import release
from helpers.course.release.contents import lecture_names


class StampingExporter(NotebookExporter):
    """Takes over the whole conversion: nbgrader's own copies the key, and deletes the last release before it fails."""

    parent: Any  # nbgrader's GenerateAssignment

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.parent.convert_notebooks = self._release

    def _release(self) -> None:
        names = {Path(folder).name for folder in self.parent.assignments}
        try:
            course = Course(self.parent.coursedir.root)
            lectures = lecture_names(course, course.assignments()) if LECTURES in names else []
            changed = release(course, sorted(names - {LECTURES}), lectures)
        except (CourseError, OSError) as error:
            self.parent.log.error(str(error))
            raise NbGraderException(str(error)) from None
        self.parent.log.info(f"release/ is up to date; files changed: {changed}.")
