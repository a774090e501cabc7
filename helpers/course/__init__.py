"""For instructors: the `course` command."""
