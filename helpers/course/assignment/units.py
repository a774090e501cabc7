"""Where a problem set's practice notebook goes."""

import re
from pathlib import Path

from helpers.course.folder import PRACTICE


def practice_name(assignment: str) -> Path:
    """Within release/. It is named like the unit's lecture: `ps2-pca-by-hand` has `02-pca-by-hand`."""
    return Path(PRACTICE, re.sub(r"^ps(\d+)", lambda found: f"{int(found[1]):02}", assignment) + ".ipynb")
