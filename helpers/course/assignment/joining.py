"""Several notebooks in one assignment are run one by one, and then marked as one notebook that joins them."""

import re
from collections.abc import Mapping
from typing import Any


def joined_id(file_name: str, grade_id: str) -> str:
    """A cell's grade id in the joined notebook: `squares` of `problem1.ipynb` is `problem1_squares`."""
    stem = re.sub(r"[^\x00-\x7f]", lambda letter: f"u{ord(letter[0]):x}", file_name.removesuffix(".ipynb"))
    return grade_id and re.sub(r"\W", "_", stem) + f"_{grade_id}"


def heading(number: int, file_name: str) -> dict[str, Any]:
    """The cell that opens a notebook's part of the joined one."""
    text = f"## {file_name.removesuffix('.ipynb')}"
    return {"id": f"notebook-{number}", "cell_type": "markdown", "metadata": {}, "source": text}


def joined_cell(number: int, file_name: str, cell: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of the cell, with ids that no other notebook of the assignment has."""
    metadata = dict(cell["metadata"])
    if grade_id := metadata.get("nbgrader", {}).get("grade_id"):
        metadata["nbgrader"] = {**metadata["nbgrader"], "grade_id": joined_id(file_name, grade_id)}
    return {**cell, "metadata": metadata} | ({"id": f"{cell['id'][:60]}-{number}"} if "id" in cell else {})
