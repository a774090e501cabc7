"""The one folder that the sandbox may write to."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

MOST_ENTRIES = 2000


def fill(folder: Path, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        with suppress(OSError):  # One file's name may be another's folder.
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


def is_overfull(folder: Path, most_bytes: float) -> bool:
    entries, size, pending = 0, 0, [str(folder)]
    while pending:
        try:
            with os.scandir(pending.pop()) as listing:
                for entry in listing:
                    entries += 1
                    with suppress(FileNotFoundError):
                        size += entry.stat(follow_symlinks=False).st_size
                    if entries > MOST_ENTRIES or size > most_bytes:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:  # What cannot be measured could hold anything.
            return True
    return False


def empty(folder: Path) -> None:
    """Delete all that is in the folder. Unlike `shutil.rmtree`, cope with unreadable or very deep folders."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if not _is_folder(entry):
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(entry.iterdir()):
                if _is_folder(inner):
                    inner.chmod(0o700)
                inner.rename(folder / uuid.uuid4().hex)
            entry.rmdir()


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()
