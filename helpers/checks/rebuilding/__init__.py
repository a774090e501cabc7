"""From a student's notebook to the one that is graded. The last cell and the grader share this, and so agree."""
