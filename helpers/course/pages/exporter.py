"""Our pages in place of nbgrader's, which print hidden tests and mark schemes."""

from fnmatch import filter as matching
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.converters import BaseConverter, GenerateFeedback, NbGraderException

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.pages.feedback_command import write_feedback
from helpers.course.submissions.handed_in import submitters


class FeedbackExporter(Exporter):
    """Named in nbgrader_config.py, it makes `nbgrader generate_feedback` and Formgrader do as `course feedback`."""


def _start(converter: Any) -> None:
    if not issubclass(converter.exporter_class, FeedbackExporter):
        return BaseConverter.start(converter)
    folders = converter.coursedir
    try:
        course = Course(folders.root)
        for assignment in matching(course.assignments(), folders.assignment_id) or [folders.assignment_id]:
            everybody = submitters(course, assignment)
            students = set(matching(everybody, folders.student_id)) - set(folders.student_id_exclude.split(","))
            if not students:
                raise CourseError(f"There is no such submission of {assignment}, so there is no feedback.")
            for line in write_feedback(course, assignment, None if students == set(everybody) else sorted(students)):
                converter.log.info(line)
            for student in students:
                converter.set_permissions(assignment, student)
    except CourseError as error:
        converter.log.error(str(error))
        raise NbGraderException(str(error)) from error


# nbgrader looks for work in autograded/ before it calls any hook, and so would pass over ungraded work.
GenerateFeedback.start = _start
