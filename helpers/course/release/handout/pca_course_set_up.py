"""Sets up a standalone notebook. Its first cell unpacks this file, with the student package beside it."""

import json
import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent
# The files that lay beside the notebook, and the outputs of the cells that need an unusual package.
BESIDE, RECORDED = "beside", "recorded.json"
OLDEST_PYTHON = (3, 11)


def set_up() -> None:
    from IPython.core.getipython import get_ipython

    if sys.version_info < OLDEST_PYTHON:
        raise RuntimeError(f"This course needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    # The last cell starts another Python, which needs `helpers` too.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(HERE), os.environ.get("PYTHONPATH")]))
    for file in (HERE / BESIDE).rglob("*"):
        if file.is_file() and not (target := file.relative_to(HERE / BESIDE)).exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    if shell := get_ipython():
        shell.magics_manager.register_function(if_installed, "cell")
    print("The course's code is ready. Now run the cells below, in order.")


def if_installed(package: str, code: str) -> None:
    """Run the cell or, without its package, show what it gave when the notebook was made."""
    from IPython.core.getipython import get_ipython
    from IPython.display import display

    if find_spec(package := package.strip()) and (shell := get_ipython()):
        shell.run_cell(code)
        return
    print(f"{package} is not installed here. To try it yourself, run `%pip install {package}` in a new cell.")
    if outputs := json.loads((HERE / RECORDED).read_bytes()).get(code.strip()):
        print("This is what the cell gave when the notebook was made:\n", flush=True)
        for output in outputs:
            display(output, raw=True)
