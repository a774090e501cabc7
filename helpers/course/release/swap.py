"""Changes release/ all at once."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.course.folder import Course


def swap_in(course: Course, changes: dict[Path, bytes | None]) -> None:
    """Build the new release beside the old one and swap them, so that a failure leaves the old one whole."""
    course.release.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=course.root, prefix=".release-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        shutil.copytree(course.release, new)
        for path, content in changes.items():
            (new / path).unlink(missing_ok=True)
            if content is not None:
                (new / path).parent.mkdir(parents=True, exist_ok=True)
                (new / path).write_bytes(content)
        for folder in new.iterdir():
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        try:
            course.release.rename(old)
            new.rename(course.release)
        finally:
            if not course.release.exists():
                old.rename(course.release)
