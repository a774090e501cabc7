"""Lists the packages that students install, at the versions that this installation grades with."""

import re
from importlib.metadata import version
from pathlib import Path

REQUIREMENTS = Path(__file__).parent / "handout" / "requirements.txt"
# These show a notebook, and have no say in what an answer computes.
ANY_VERSION = ("ipywidgets", "jupyterlab")


def lowest_versions() -> dict[str, str]:
    return dict(line.split(">=") for line in REQUIREMENTS.read_text(encoding="utf-8").split())


def graded_versions() -> dict[str, str]:
    return {name: version(name).partition("+")[0] for name in lowest_versions() if name not in ANY_VERSION}


def pins() -> bytes:
    return "".join(f"{name}=={graded}\n" for name, graded in graded_versions().items()).encode()


def conda_environment() -> bytes:
    """Return environment.yml. The graded versions are upper limits, in case conda lacks exactly those."""
    ceilings = {name: f",<={graded}" for name, graded in graded_versions().items()}
    packages = [f"{name}>={lowest}{ceilings.get(name, '')}" for name, lowest in lowest_versions().items()]
    # On conda-forge, plain matplotlib brings Qt with it.
    lines = [f"  - {re.sub('^matplotlib', 'matplotlib-base', line)}" for line in ["python>=3.11", *packages]]
    head = ["name: pca-student", "channels:", "  - conda-forge", "  - nodefaults", "dependencies:"]
    return "".join(f"{line}\n" for line in [*head, *lines]).encode()
