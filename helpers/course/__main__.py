"""`python -m helpers.course` is the `course` command."""

from helpers.course.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
