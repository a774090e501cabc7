"""What the test cells of a problem set use."""

from helpers.checks.bans import READY_MADE, SOLVERS
from helpers.checks.check import Check
from helpers.checks.check_data import load_worksheet
from helpers.checks.failures import CheckFailed, KnownMistake, NotAllowed, Unanswered
from helpers.checks.handin.check import check_notebook
from helpers.checks.own_numbers import given, show_question
from helpers.checks.visible import check_answer, check_form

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
