"""For instructors: the right implementation of every graded function and plot, by topic.

A key makes one a question with `Function(..., right=components.variance_along)`. `course check` submits its source
as a student's cell, so it may use only `np`, `pd`, `plt` and other functions of this package, imported by name.
"""
