"""Questions whose answer is a function that draws. They are marked on what is drawn."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt

from helpers.checks import Check
from helpers.checks.failures import Place
from helpers.checks.figures import Drawing
from helpers.reference.functions import Cases, Function, Implementation


class Plot(Function):
    """Decorates the right implementation. Each part is a `rule`, which gets Drawings.

    A figure can be wrong in the same way in many styles, so a rule names a mistake itself, with `blame`.
    """

    def __init__(self, *, cases: Cases, see: Place, ban: Sequence[str] = ()) -> None:
        super().__init__((), cases=cases, see=see, ban=ban)

    def blame(self, mistake: str, condition: Any) -> None:
        """Fail with the hint of the mistake of this name if the condition holds."""
        known = {each.name: each for each in self.mistakes}[mistake]
        if condition:
            raise known.failure()

    def _run(self, check: Check, implementation: Implementation, case: str) -> Any:
        # Each call starts on a clean slate and leaves no figure of hidden inputs for the notebook to show.
        plt.close("all")
        try:
            return super()._run(check, implementation, case)
        finally:
            plt.close("all")

    def _read(self, check: Check, result: Any) -> Drawing:
        return check.drawing(result)

    def _explain(self, check: Check, failure: Any, answer: Any, got: Any, case: str, part: str) -> Any:
        return failure
