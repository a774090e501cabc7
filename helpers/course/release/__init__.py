"""Builds release/ from source/, and the students' zip from release/.

`publish` is the entry point, and `contents` works out the files. `bundle` and `standalone` pack them for students.
"""
