"""A scratch course that holds only the unit on PCA by hand, already released."""

import shutil
from pathlib import Path

from helpers.course.folder import Course

CHECKOUT = Path(__file__).parents[2]
PS2 = "ps2-pca-by-hand"
LECTURE = "lectures/02-pca-by-hand.ipynb"
NOTEBOOK = f"{PS2}/{PS2}.ipynb"


def unit_two(folder):
    released = [f"{step}/{name}" for step in ("source", "release") for name in (LECTURE, NOTEBOOK)]
    for name in ["nbgrader_config.py", "LICENSE", *released]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(CHECKOUT / name, folder / name)
    shutil.copytree(CHECKOUT / "source" / PS2 / "key", folder / "source" / PS2 / "key")
    (folder / "exchange").mkdir()
    return Course(folder)
