"""The one error that `course` shows without a traceback."""


class CourseError(Exception):
    """Something the instructor can mend; the message says what and how."""
