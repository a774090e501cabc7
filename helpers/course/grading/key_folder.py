"""Where the tests run: a copy of an assignment's folder, key included, that students' code cannot read."""

import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from helpers.course.assignment.model import MODEL_ID, ProblemSet
from helpers.course.sandbox import scratch
from helpers.questions.functions import Function
from helpers.questions.key_files import has_key
from helpers.questions.keys import as_module, beside, load_key


class KeyFolder(ExitStack):
    """Until it is closed, this process is in the folder and imports from it."""

    def __init__(self, problem_set: ProblemSet, home: Path) -> None:
        super().__init__()
        folder, self.variant_assignment = home / "tests", problem_set.variant_assignment
        self.folder, self.files = folder, problem_set.files | problem_set.private_files
        self.check_data = problem_set.check_data
        folder.mkdir(exist_ok=True)
        self.restore_files()
        self.key = load_key(folder) if has_key(folder) else None
        self.enter_context(beside(folder))
        self.use_numbers_of("")

    def restore_files(self) -> None:
        scratch.empty(self.folder)
        scratch.fill(self.folder, self.files)

    def warm_up(self) -> None:
        """Draw the class's numbers, and have the function questions work out their right and mistaken results."""
        questions = self.key.for_student(self.variant_assignment, MODEL_ID).questions if self.key else {}
        for name, question in questions.items():
            if isinstance(question, Function) and question.kind == "function":
                with suppress(Exception):  # A test that needs it will report the fault.
                    question.warm_up(self.check_data.questions[name]["record"])

    def use_numbers_of(self, student_id: str) -> None:
        """Make `from key import key` give the questions with this student's numbers."""
        if self.key:
            sys.modules["key"] = as_module(self.key.for_student(self.variant_assignment, student_id))
