"""The course's own lectures, as they are in release/."""

import nbformat

from tests.units.local_run import COURSE

NOTEBOOKS = sorted(path.name for path in COURSE.release.glob("lectures/*.ipynb"))
UNITS = sorted(path.name for path in COURSE.release.glob("lectures/0[1-9]-*.ipynb"))


def released(name):
    return nbformat.read(COURSE.release / "lectures" / name, as_version=4)
