"""Finds the course's own files, as they were installed."""

from pathlib import Path


def template() -> Path:
    """Return the folder that holds source/ and release/: inside an installed wheel, or the top of a checkout."""
    packaged = Path(__file__).with_name("template")
    return packaged if packaged.is_dir() else Path(__file__).parents[2]
