"""Who gets which numbers."""

import hashlib
from dataclasses import dataclass, field
from typing import Literal

from helpers.checks.check_data import variant_of

Mode = Literal["standard", "class", "student"]
STANDARD = "standard"
PINNED = "\0"  # between a seed and its pin


@dataclass(frozen=True)
class VariantAssignment:
    """The numbers of one assignment in one class. `secret` never leaves the instructor; `salt` does."""

    mode: Mode = "standard"
    secret: str = ""
    variants: int = 256
    # By problem, which draw each seed led to. A stricter test of fairness, or a new known mistake, then changes
    # nobody's numbers.
    pins: dict[str, list[str]] = field(default_factory=dict, compare=False, repr=False)

    @property
    def salt(self) -> str:
        return hashlib.sha256(f"salt/{self.secret}".encode()).hexdigest()[:16] if self.mode == "student" else ""

    @property
    def seeds(self) -> list[str]:
        """One for each variant that a problem has."""
        if self.mode == "standard":
            return [STANDARD]
        return [
            f"{self.mode}/{self.secret}/{number}" for number in range(self.variants if self.mode == "student" else 1)
        ]

    def seeds_of(self, problem: str) -> list[str]:
        pins = self.pins.get(problem)
        return [f"{seed}{PINNED}{pin}" for seed, pin in zip(self.seeds, pins, strict=True)] if pins else self.seeds

    def seed(self, problem: str, student_id: str) -> str:
        seeds = self.seeds_of(problem)
        return seeds[variant_of(self.salt, problem, student_id, len(seeds))]
