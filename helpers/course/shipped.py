"""Finds the course's own files, as they were installed."""

from pathlib import Path


def template() -> Path:
    """Return the folder that holds source/ and release/: inside an installed wheel, or the top of a checkout."""
    packaged = Path(__file__).with_name("template")
    return packaged if packaged.is_dir() else Path(__file__).parents[2]


def is_shipped(assignment: str) -> bool:
    """Return whether a set of this name came with the course."""
    return (template() / "source" / assignment).is_dir()


def starter_files(name: str) -> dict[str, bytes]:
    """Return the files of a new set with one question of each kind, by their names in its folder."""
    starter = Path(__file__).with_name("starter")
    notebook = (starter / "starter.ipynb").read_bytes().replace(b"NEW-ASSIGNMENT", name.encode())
    return {f"{name}.ipynb": notebook, "key.py": (starter / "key.py").read_bytes()}
