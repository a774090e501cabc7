"""Where a problem set keeps its key. Commands that only look for one need not load numpy."""

from pathlib import Path

KEY = "key"
KEY_FILE = f"{KEY}.py"
# Students never get a file or a folder of these names.
KEY_NAMES = (KEY_FILE, KEY)
# The module that `from key import key` runs: a set has one of the two.
KEY_MODULES = (KEY_FILE, f"{KEY}/__init__.py")


def has_key(folder: Path) -> bool:
    """Return whether this set's folder has a key.py or a package key/."""
    return any((folder / name).is_file() for name in KEY_MODULES)
