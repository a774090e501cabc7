"""Collect from nbgrader's exchange without following a student's links, which could lead to the instructor's files."""

import os
import shutil
import stat
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbgrader.exchange.default import ExchangeCollect


class CollectWithoutLinks(ExchangeCollect):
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
