"""Settings of this course, read by `course`, `nbgrader` and Formgrader."""

from pathlib import Path

c = get_config()  # noqa: F821
root = Path(__file__).resolve().parent

c.CourseDirectory.course_id = "pca-course"
c.CourseDirectory.root = str(root)

# The time zone of due dates and of an LMS download's times, such as "Europe/Brussels".
c.Course.timezone = "UTC"

# The share of the score that late work loses for each day begun: 0.1 is 10% a day. Leave it at 0 if your LMS deducts.
c.Course.late_penalty = 0

# Which of a student's attempts counts, after its late penalty: "last" or "best".
c.Course.attempts = "last"

# False takes the asides that compare a lecture with its sources out of release/ and the site.
c.Course.source_asides = True

# "class" gives this class numbers of its own, and "student" gives each student their own.
# Set by set: {"ps3": "student"}. The answers to the "standard" numbers are in every copy of the course.
c.Course.numbers = "standard"

# Where you posted what `course site` built, such as "https://example.org/pca/". Feedback and the report link to it.
c.Course.site_url = ""

# False keeps the items of your mark schemes out of the feedback.
c.Course.rubric_in_feedback = True

# On JupyterHub, name a folder that every student can read and write.
c.Exchange.root = str(root / "exchange")
# nbgrader's own `collect` would follow a student's link to your files.
c.ExchangeFactory.collect = "helpers.course.nbgrader_plugins.CollectWithoutLinks"

# An unanswered cell runs quietly; its check says that it is unanswered.
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}

# `nbgrader generate_feedback` and Formgrader write the page of `course feedback`; their own shows the hidden tests.
c.GenerateFeedback.exporter_class = "helpers.course.nbgrader_plugins.FeedbackExporter"
c.GenerateFeedback.force = True
# `nbgrader generate_assignment` and Formgrader do what `course release` does, and nbgrader never copies a key.
c.CourseDirectory.ignore = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback", "key.py", "key"]
c.GenerateAssignment.exporter_class = "helpers.course.nbgrader_plugins.StampingExporter"

# `nbgrader export` writes the file of `course export`; its own gives 0 to ungraded work and to a group's other members.
c.ExportApp.plugin_class = "helpers.course.nbgrader_plugins.CourseExportPlugin"

# `nbgrader autograde` and Formgrader's button use the grader of `course grade`. Limits: docs/instructor/grading.md.
c.Autograde.exporter_class = "helpers.course.nbgrader_plugins.ConfinedAutograder"
c.Grading.cell_seconds = 30
