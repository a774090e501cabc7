"""Where the tests run: a copy of an assignment's folder, key included, that students' code cannot read."""

import shutil
import sys
from contextlib import ExitStack
from pathlib import Path

from helpers.course.assignment.model import ProblemSet
from helpers.course.sandbox import scratch
from helpers.reference.keys import as_module, beside, load_key
from helpers.reference.shipped import KEY_FILE


class KeyFolder(ExitStack):
    """Until it is closed, this process is in the folder and imports from it."""

    def __init__(self, problem_set: ProblemSet, home: Path) -> None:
        super().__init__()
        folder, self.dealing = home / "tests", problem_set.dealing
        self.worksheet = problem_set.worksheet
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        scratch.fill(folder, problem_set.files | problem_set.private_files)
        self.key = load_key(folder) if KEY_FILE in problem_set.private_files else None
        self.enter_context(beside(folder))
        self.deal("")

    def deal(self, student_id: str) -> None:
        """From now on, `from key import key` gives the questions with this student's numbers."""
        if self.key:
            sys.modules["key"] = as_module(self.key.dealt(self.dealing, student_id))
