"""Recognises the cells of a student's notebook, and rebuilds the notebook that is graded."""
