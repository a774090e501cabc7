"""Our page in place of nbgrader's, which prints hidden tests and mark schemes.

nbgrader_config.py names this class, for `nbgrader generate_feedback` and Formgrader's button.
"""

from typing import Any

from nbconvert.exporters import Exporter
from traitlets import default

from helpers.course.folder import Course
from helpers.course.pages.feedback import Feedback


class FeedbackExporter(Exporter):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._feedback: dict[str, Feedback] = {}

    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def from_filename(self, filename: str, resources: Any = None, **options: Any) -> tuple[Any, dict[str, Any]]:
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        if assignment not in self._feedback:
            converter: Any = self.parent
            self._feedback[assignment] = Feedback(Course(converter.coursedir.root), assignment)
        feedback = self._feedback[assignment]
        if student not in feedback.outcomes:
            raise LookupError(f"{student} is neither in the gradebook nor in submitted/, so there is no feedback.")
        page = feedback.write(feedback.outcomes[student])
        return page.read_text(encoding="utf-8"), resources | {"output_extension": ".html", "unique_key": page.stem}
