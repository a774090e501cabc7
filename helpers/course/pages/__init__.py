"""Pages that work offline: feedback for each student, and a report for the instructor."""
