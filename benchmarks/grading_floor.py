"""Prints the mean time of the given notebooks' cells alone: no process, repair, confinement or gradebook."""

import io
import json
import sys
import time
from contextlib import redirect_stdout, suppress
from pathlib import Path

from matplotlib import pyplot

from helpers.checks.executed_code import student_code
from helpers.course.sandbox.shell import as_png


def seconds_for(path: Path) -> float:
    cells = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"] if cell["cell_type"] == "code"]
    names: dict[str, object] = {}
    started = time.process_time()
    for count, code in enumerate(cells):
        with student_code(cells[:count]), redirect_stdout(io.StringIO()), suppress(Exception):
            exec(code, names)
        for number in pyplot.get_fignums():
            as_png(pyplot.figure(number))
        pyplot.close("all")
    return time.process_time() - started


if __name__ == "__main__":
    notebooks = [Path(name) for name in sys.argv[1:]]
    seconds_for(notebooks[0])  # Loads the libraries.
    print(sum(map(seconds_for, notebooks)) / len(notebooks))
