"""What the test cells of a problem set use."""

from helpers.checks.by_hand import READY_MADE, SOLVERS
from helpers.checks.check import Check
from helpers.checks.failures import CheckFailed, KnownMistake, NotAllowed, Unanswered
from helpers.checks.handin import check_notebook
from helpers.checks.own_numbers import given, show_question
from helpers.checks.visible import check_answer, check_form
from helpers.checks.worksheet import load_worksheet

__all__ = [
    "READY_MADE",
    "SOLVERS",
    "Check",
    "CheckFailed",
    "KnownMistake",
    "NotAllowed",
    "Unanswered",
    "check_answer",
    "check_form",
    "check_notebook",
    "given",
    "load_worksheet",
    "show_question",
]
