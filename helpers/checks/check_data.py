"""What a released problem set carries for its checks: given numbers and recorded results, never a solution."""

import base64
import hashlib
import json
import math
import re
import unicodedata
import zlib
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Self

from helpers.checks.failures import CheckFailed
from helpers.checks.libraries import listen_for_deprecations

FORMAT = 1
LARGEST = 50_000_000  # bytes, unpacked
PLACEHOLDER = re.compile(r"\{\{ ?([A-Za-z_]\w*) ?\}\}")
PACKED = re.compile(r'load_worksheet\("([\w+/=]+)"\)')
NOT_LOADED = (
    "Python has not run this notebook's set-up yet, or has been restarted since. "
    "Choose Run → Run All Above Selected Cell, then run this cell again."
)


def plain_id(typed: object) -> str:
    """Return a student's id in lower case and without spaces, or "" if none was given."""
    text = str(typed) if isinstance(typed, str | int) else ""
    return "".join(unicodedata.normalize("NFKC", text[:200]).casefold().split()).strip(".")


def variant_of(salt: str, problem: str, student_id: str, variants: int) -> int:
    """Return the index of this student's variant of a problem. Each problem is assigned separately."""
    digest = hashlib.sha256(f"{salt}/{problem}/{plain_id(student_id)}".encode(errors="replace")).digest()
    return int.from_bytes(digest[:8]) % variants


@dataclass(frozen=True)
class CheckData:
    """What a released notebook's checks and prompts need. It holds values, and no code that solves a question."""

    assignment: str = ""
    # By the name that it defines: a question's number, kind, rule, place to read and recorded results.
    questions: dict[str, dict[str, Any]] = field(default_factory=dict)
    # By name, one entry for each variant, or just one where everybody has the same: for prompts, and for code.
    texts: dict[str, list[str]] = field(default_factory=dict)
    values: dict[str, list[Any]] = field(default_factory=dict)
    problem_of: dict[str, str] = field(default_factory=dict)
    salt: str = ""
    # By grade id: the prompts that hold a student's own numbers.
    prompts: dict[str, str] = field(default_factory=dict)
    # In a practice notebook, by kind: the prepared questions, with their answers.
    practice: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    # There too: the unit's title, and the code of the set-up cell, with which any cell can run after a restart.
    title: str = ""
    setup: str = ""

    @property
    def is_personal(self) -> bool:
        return any(len(column) > 1 for column in (*self.texts.values(), *self.values.values()))

    def pack(self) -> str:
        content = json.dumps({"format": FORMAT, **asdict(self)}, sort_keys=True, separators=(",", ":"))
        return base64.b64encode(zlib.compress(content.encode(), 9)).decode()

    @classmethod
    @lru_cache(maxsize=16)
    def unpack(cls, packed: str, largest: int = LARGEST) -> Self:
        try:
            content = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), largest))
            is_newer = content.pop("format") > FORMAT
        except (ValueError, KeyError, RecursionError, zlib.error):
            raise CheckFailed("The folded set-up cell has been changed. Take it from a fresh copy.") from None
        if is_newer:
            raise CheckFailed("This notebook is newer than the course's code here. Unpack the latest zip.")
        return cls(**content)

    def fill(self, template: str, student_id: str = "") -> str:
        """Return the text with this student's numbers in place of each `{{name}}`."""
        return PLACEHOLDER.sub(lambda found: self.entry_for(self.texts, found[1], student_id), template)

    def entry_for(self, table: dict[str, list[Any]], name: str, student_id: str) -> Any:
        """Return this student's entry for `name` in `texts` or `values`."""
        return table[name][variant_of(self.salt, self.problem_of[name], student_id, len(table[name]))]


def is_close(one: Any, other: Any) -> bool:
    """Return whether two JSON values are equal but for the last digits of numbers, in which machines differ."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(is_close(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(is_close, one, other))
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-7, abs_tol=1e-9) or (math.isnan(one) and math.isnan(other))
    return bool(one == other)


_packed = ""


def load_worksheet(packed: str) -> None:
    """Keep a notebook's packed check data until a check needs it. Students' saved notebooks call it by this name."""
    global _packed
    _packed = packed
    listen_for_deprecations()


def check_data() -> CheckData:
    """Return the running notebook's check data. Raises CheckFailed if its set-up has not run."""
    if not _packed:
        raise CheckFailed(NOT_LOADED)
    return CheckData.unpack(_packed)
