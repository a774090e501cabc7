"""The course as it was installed. Notebooks of release 1.0 find their questions here, as `helpers.reference.ps2`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.reference.keys import Key

KEY_FILE = "key.py"


def template() -> Path:
    """Where the course's files are: inside an installed wheel, or at the top of a checkout."""
    package = Path(__file__).parents[1]
    packaged = package / "course" / "template"
    return packaged if packaged.is_dir() else package.parent


def shipped_folder(assignment: str) -> Path:
    """`ps2` and `ps2-pca-by-hand` both name the second set."""
    return min((template() / "source").glob(f"{assignment.partition('-')[0]}-*"))


def shipped_key(assignment: str) -> "Key":
    from helpers.reference.keys import load_key

    return load_key(shipped_folder(assignment))


def as_released(module: str) -> Callable[[str], Any]:
    """A module's `__getattr__`, which gives a shipped set's questions with the numbers of release 1.0."""

    def question(name: str) -> Any:
        from helpers.reference.draw import RELEASE_1_0

        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(shipped_key(module.rpartition(".")[2]).seeded(lambda problem: RELEASE_1_0), name)

    return question
