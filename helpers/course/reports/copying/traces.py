"""A piece of work as overlapping runs of its words or tokens, which survive small edits and renamed variables."""

import re
from dataclasses import dataclass
from typing import Literal

from helpers.checks.names import local_names
from helpers.checks.notebook import syntax

PieceKind = Literal["prose", "added", "long", "mistake"]
WORDS_A_RUN, TOKENS_A_RUN = (1, 2, 3), 10
STEM = 5  # letters; rewording changes the ends of words
LONGEST = 10_000  # characters of one piece; a pasted table must not slow the report
TOKEN = re.compile(r"""#.*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\.?[^\W\d]\w*|\d[\d.]*|\S""")


@dataclass(frozen=True)
class Piece:
    """One answer, or one cell that a student added."""

    kind: PieceKind
    place: str  # the question, for the reader
    text: str
    runs: frozenset[str]
    is_named: bool = False  # a mistake that the checks know, so one that others make unaided


def word_runs(text: str) -> frozenset[str]:
    stems = [word[:STEM] for word in re.findall(r"\w+", text.casefold())]
    return frozenset[str]().union(*(_runs(stems, length) for length in WORDS_A_RUN))


def comments_in(code: str) -> str:
    return "\n".join(token for token in TOKEN.findall(code[:LONGEST]) if token.startswith("#"))


def token_runs(code: str) -> frozenset[str]:
    return _runs(tokens(code), TOKENS_A_RUN)


def tokens(code: str) -> list[str]:
    """Without comments, and with one proxy for every name that the code itself binds."""
    code = code[:LONGEST]
    own = {name for statement in syntax.statements(code) for name in local_names(statement)}
    found = (token for token in TOKEN.findall(code) if not token.startswith("#"))
    return ["name" if token in own else token.replace("'", '"') for token in found]


def _runs(items: list[str], length: int) -> frozenset[str]:
    return frozenset(" ".join(items[start : start + length]) for start in range(len(items) - length + 1))
