"""Takes work from a learning-management system (LMS), and gives grades and feedback back to it.

`downloads` serves `course collect`, `sheets` serves `course export`, and `uploads` zips the feedback. `students`
decides who is who for all of them.
"""
