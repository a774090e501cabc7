"""Collect from nbgrader's exchange only what a student handed in under their own name, and follow no link in it."""

import os
import shutil
import stat
import sys
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect


class CollectWithoutLinks(ExchangeCollect):
    """A link could lead to the instructor's files. nbgrader_config.py names this class."""

    def init_src(self) -> None:
        super().init_src()
        self.src_records = [record for record in self.src_records if record["username"]]
        self.check_owner = False  # Every owner has been checked.

    def _path_to_record(self, path: str) -> dict[str, Any]:
        """A refused entry belongs to nobody, so it cannot hide the earlier work of the student whom it names."""
        try:
            record: dict[str, Any] = super()._path_to_record(path)
        except (ExchangeError, ValueError, OverflowError):
            self.log.warning("Not collected, as its name holds no time: %r", path)
        else:
            if not (owner := self._other_owner(Path(path), record["username"])):
                return record
            self.log.warning("Not collected, as the account %r handed it in under another name: %r", owner, path)
        return {"username": "", "filename": "", "timestamp": datetime.min}

    def _other_owner(self, entry: Path, student: str) -> str:
        """Return the account that made the entry, unless it is the student's or the instructor's."""
        if sys.platform == "win32" or not self.check_owner:
            return ""
        import pwd

        if (uid := entry.lstat().st_uid) == os.getuid():
            return ""
        try:
            owner = pwd.getpwuid(uid).pw_name
        except KeyError:
            return str(uid)
        # The Littlest JupyterHub puts jupyter- before each name.
        return "" if owner in (student, f"jupyter-{student}") else owner

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        # By descriptor, because the student can still swap a file for a link while we copy.
        with TemporaryDirectory() as plain:
            for folder, _, names, descriptor in os.fwalk(src):
                target = Path(plain, Path(folder).relative_to(src))
                target.mkdir(exist_ok=True)
                for name in names:
                    if not self._copy_file(name, descriptor, target / name):
                        self.log.warning("Left out, as a link, unreadable or too large: %r", f"{folder}/{name}")
            super().do_copy(plain, dest, log)

    def _copy_file(self, name: str, folder: int, target: Path) -> bool:
        try:
            descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        except OSError:
            return False
        with os.fdopen(descriptor, "rb") as source:
            facts = os.fstat(descriptor)
            if not stat.S_ISREG(facts.st_mode) or facts.st_size > 1000 * self.coursedir.max_file_size:
                return False
            with target.open("wb") as copy:
                shutil.copyfileobj(source, copy)
        return True
