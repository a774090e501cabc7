"""The commands of the practice and review notebooks. They draw from prepared questions, which no problem set has."""

import json
import os
import random
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.checks.check import Check
from helpers.checks.check_data import PACKED, CheckData, check_data, load_worksheet
from helpers.checks.diagnosis.values import NumbersDiagnosis, equals
from helpers.checks.examples import Record, try_examples
from helpers.checks.failures import CheckFailed, Mistake, Unanswered
from helpers.checks.kernel import notebook_folder, saved_notebooks
from helpers.checks.notebook.cells import cells_in
from helpers.checks.notebook.syntax import python_of
from helpers.checks.numbers import in_order
from helpers.checks.prompt_figures import with_pictures

REVIEW_ANSWER = "answer"
PROGRESS_FILE = ".practice-progress.json"
NOT_SAVED = "Your progress cannot be saved in this folder. Practice works, but starts afresh when Python restarts."
NOT_DRAWN = "There is no question to mark yet. Run the cell above this one, which draws it."
RESUMED = "*Python has restarted. This is marked for the last question drawn; run the cell above to see it.*\n\n"
UNCHANGED = "This is still your answer to the last question. If you mean it for this one too, run this cell again."


@dataclass(frozen=True)
class Drawn:
    """One prepared question of a kind. They are numbered from 1."""

    bank: CheckData  # the unit's question bank
    kind: str
    number: int

    @property
    def variant(self) -> Record:
        return self.bank.practice[self.kind][self.number - 1]


# What this Python has drawn: by kind, and under REVIEW_ANSWER the review's question with the part that it asks for.
_drawn: dict[str, tuple[Drawn, str]] = {}
_unseen: dict[tuple[str, str], list[int]] = {}
_told_unchanged: set[str] = set()
_unsaved: dict[str, int] = {}
_random = random.Random()


def new_question(kind: str, number: int | None = None) -> None:
    """Show a fresh question of one kind. The first call after a restart shows the last one again.

    Args:
        kind: The name that the notebook gives, as in `new_question("moss_and_grass")`.
        number: Brings back an earlier question. Each question states its number.
    """
    bank = _bank_with(kind, sys._getframe(1).f_globals)
    if kind not in bank.practice:
        raise CheckFailed(f"There is no kind called {kind!r} here. There is {', '.join(map(repr, bank.practice))}.")
    count, entry = len(bank.practice[kind]), f"drawn/{bank.assignment}/{kind}"
    if number is None:
        last = progress().get(entry, 0)
        number = last if kind not in _drawn and 1 <= last <= count else _unseen_number(bank, kind, last)
    if number not in range(1, count + 1):
        raise CheckFailed(f"The questions of this kind have the numbers 1 to {count}.")
    drawn = Drawn(bank, kind, int(number))
    _drawn[kind] = drawn, ""
    _told_unchanged.difference_update(drawn.variant["questions"])
    remember({entry: drawn.number})
    _give_values(drawn)
    has_numbers = any(each.get("kind", "numbers") == "numbers" for each in drawn.variant["questions"].values())
    way_back = f'\n\n*To come back to these numbers, run `new_question("{kind}", {number})`.*'
    _show(drawn.variant["prompt"] + (way_back if has_numbers else ""))


def review(*units: Any) -> None:
    """Show a question from these units. Every second one is of a kind that you last got wrong, if there is any.

    Args:
        units: Their numbers, as in `review(1, 2, 3)`. With none, all whose practice notebook is in this folder.
    """
    saved, packed = progress(), _packed_units(units)
    parts = _parts(packed)
    last = _last_reviewed(parts, saved)
    if last and REVIEW_ANSWER not in _drawn:
        drawn, name = last
    else:
        bank, kind, name = parts[entry := _next_to_review(parts, saved, last and last[0])]
        drawn = Drawn(bank, kind, _unseen_number(bank, kind, 0))
        turn = saved.get("review turn", 0) + 1
        remember({"review turn": turn, f"reviewed/{entry}": turn, "review number": drawn.number})
    _drawn[REVIEW_ANSWER] = drawn, name
    _told_unchanged.discard(REVIEW_ANSWER)
    missed = [entry for entry in parts if saved.get(f"missed/{entry}")]
    heading = f"**{drawn.bank.title or drawn.bank.assignment}**"
    if f"{drawn.bank.assignment}/{name}" in missed:
        heading += " · You got this kind wrong last time."
    _show(f"{heading}\n\n{_review_prompt(drawn, name)}\n\n*Kinds to put right in these units: {len(missed)}.*")
    if drawn.variant.get("needs_setup"):
        notebook = sys._getframe(1).f_globals
        _set_up(packed[drawn.bank.assignment], notebook)
        _give_values(drawn)
        exec(python_of(drawn.variant["code"]), notebook)


def mark(name: str) -> None:
    """Say whether an answer is right, and offer the solution. Only the first try at a question counts for the review.

    Args:
        name: The variable or function that holds the answer, as in `mark("score_a")`.
    """
    notebook = sys._getframe(1).f_globals
    drawn, part, is_resumed = _question_for(name, notebook)
    questions, answer = drawn.variant["questions"], notebook.get(name, ...)
    question, saved = questions[part], progress()
    kind, subject = question.get("kind"), question["number"] or "This"
    entry = f"{drawn.bank.assignment}/{part}"
    place = REVIEW_ANSWER if name == REVIEW_ANSWER else entry
    now = {f"question/{place}": _checksum((entry, drawn.number)), f"answer/{place}": _checksum(answer)}
    is_first_try, is_another_answer = (saved.get(key) != value for key, value in now.items())
    # Run All draws a new question and then runs the old answer, which must not count as a miss.
    if is_first_try and not is_another_answer and kind != "function" and name not in _told_unchanged:
        _told_unchanged.add(name)
        return _show(UNCHANGED)
    sign = 0 if name == REVIEW_ANSWER else _earlier_sign(question, questions, notebook)
    steps = _folded(sign == -1 and question.get("turned_steps") or question["steps"])
    try:
        check_practice(part, question, answer, sign)
        is_right, verdict = True, f"**✓ {subject} is right.**"
        steps = "\n\n".join(question["steps"]) if kind == "choice" else steps
    except Unanswered:
        return _show(f"**{subject} is not answered yet.** Put your answer in place of the dots.\n\n{steps}")
    except CheckFailed as failure:
        is_right, verdict = False, f"**✗ {subject} is not right yet.** {_explained(failure, kind)}"
        if kind == "choice" and not failure.mistake:  # A letter that cannot be read is no try.
            return _show(verdict)
    remember(now | ({f"missed/{entry}": int(not is_right)} if is_first_try or kind == "function" else {}))
    _show(f"{RESUMED if is_resumed else ''}{verdict}\n\n{steps}")


def check_practice(name: str, question: Record, answer: Any, sign: int = 0) -> None:
    """Raise CheckFailed unless the answer is right. A `sign` of 1 or -1, from an earlier answer, binds this one."""
    if question.get("kind") == "function":
        try_examples(question["record"], answer)
        return
    mistakes = [
        Mistake(each["name"], each["answer"], each["hint"], tuple(each["see"])) for each in question["mistakes"]
    ]
    if question.get("kind") == "choice":
        letter = Check(*question["see"]).choice(answer, question["options"])
        for mistake in mistakes:
            if letter == mistake.answer:
                raise mistake.failure()
        return
    answer = in_order(answer, question.get("entries", ()))
    accepted = [np.array(each) for each in question["accepted"]]
    accepted = {1: accepted[:1], -1: accepted[1:], 0: accepted}[sign]
    if any(equals(answer, right, question["within"], question["signs"]) for right in accepted):
        return
    diagnosis = NumbersDiagnosis(name, question["what"], accepted, mistakes, question["within"], question["signs"])
    with Check(*question["see"]):
        raise diagnosis.failure(answer, question["signs"] or len(question["accepted"]) > 1)


def progress() -> dict[str, int]:
    """Return what the learner has practised, as whole numbers by name. What cannot be read counts as not practised."""
    try:
        saved = json.loads((notebook_folder() / PROGRESS_FILE).read_bytes()).items()
    except (OSError, ValueError, AttributeError, RecursionError):
        saved = ()
    return {name: value for name, value in saved if type(value) is int} | _unsaved


def remember(entries: dict[str, int]) -> None:
    """Save these entries, and keep those that other notebooks have saved in the meantime."""
    path = notebook_folder() / PROGRESS_FILE
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        draft.write_text(json.dumps(progress() | entries, indent=1), encoding="utf-8")
        draft.replace(path)
        _unsaved.clear()
    except OSError:
        if not _unsaved:
            print(NOT_SAVED)
        _unsaved.update(entries)
        with suppress(OSError):
            draft.unlink()


def _earlier_sign(question: Record, questions: dict[str, Record], notebook: dict[str, Any]) -> int:
    """1 if the earlier answer has the key's sign, -1 if it has the other, and 0 if it is wrong or has no free sign."""
    if len(question.get("accepted", ())) > 1 and (before := questions.get(question["follows"])):
        for sign in (1, -1):
            turned = sign * np.array(before["accepted"][0])
            if equals(notebook.get(question["follows"]), turned, before["within"], signs=False):
                return sign
    return 0


def _question_for(name: str, notebook: dict[str, Any]) -> tuple[Drawn, str, bool]:
    """Return the question and the part that this variable answers, and whether it was drawn before a restart."""
    if name == REVIEW_ANSWER:
        if found := _drawn.get(name) or _last_reviewed(_parts(_packed_units(())), progress()):
            return *found, name not in _drawn
        raise CheckFailed(NOT_DRAWN)
    bank = _bank_with(name, notebook)
    if not (kind := _kind_of(name, bank)):
        raise CheckFailed(f"No question here has an answer called {name!r}.")
    if kind in _drawn:
        return _drawn[kind][0], name, False
    count = len(bank.practice[kind])
    if not 1 <= (number := progress().get(f"drawn/{bank.assignment}/{kind}", int(count == 1))) <= count:
        raise CheckFailed(NOT_DRAWN)
    return Drawn(bank, kind, number), name, count > 1


def _kind_of(name: str, bank: CheckData) -> str:
    return next((kind for kind, variants in bank.practice.items() if name in (kind, *variants[0]["questions"])), "")


def _unseen_number(bank: CheckData, kind: str, last: int) -> int:
    """No question comes again until all have been seen, nor twice in a row."""
    numbers = [number for number in range(1, len(bank.practice[kind]) + 1) if number != last] or [last]
    unseen = _unseen.setdefault((bank.assignment, kind), [])
    unseen[:] = [number for number in unseen if number != last] or _random.sample(numbers, len(numbers))
    return unseen.pop()


def _bank_with(name: str, notebook: dict[str, Any]) -> CheckData:
    """Return the prepared questions. If Python holds none with this name, load them from the saved notebook."""
    with suppress(CheckFailed):
        if _kind_of(name, check_data()):
            return check_data()
    for packed, bank in _saved_banks("*.ipynb"):
        if _kind_of(name, bank):
            _set_up(packed, notebook)
            break
    return check_data()


def _set_up(packed: str, notebook: dict[str, Any]) -> None:
    load_worksheet(packed)
    exec(python_of(check_data().setup), notebook)


def _give_values(drawn: Drawn) -> None:
    check_data().values.update({name: [value] for name, value in drawn.variant["values"].items()})


def _saved_banks(pattern: str) -> Iterator[tuple[str, CheckData]]:
    """Yield the data of the practice notebooks here, packed and unpacked. The one saved last comes first."""
    for _, notebook in saved_notebooks(pattern):
        found = PACKED.search("".join(cell.text for cell in cells_in(notebook)))
        with suppress(TypeError, CheckFailed):
            if found and (bank := CheckData.unpack(found[1])).practice:
                yield found[1], bank


def _packed_units(units: tuple[Any, ...]) -> dict[str, str]:
    """Return the named units' data, by assignment. Of two editions, such as a corrected copy, the fuller counts."""
    notebooks = [*_saved_banks("*/*.ipynb"), *_saved_banks("*.ipynb")]
    packed = {bank.assignment: data for data, bank in sorted(notebooks, key=lambda each: len(each[1].practice))}
    if not packed:
        raise CheckFailed("There is no practice notebook beside this one. Keep it in the folder `practice`.")
    typed = {_unit(each) for unit in units for each in re.findall(r"[\w-]+", " ".join(map(str, np.ravel(unit))))}
    there = {_unit(assignment) for assignment in packed}
    if unknown := sorted(typed - there):
        raise CheckFailed(f"This folder has no practice for unit {unknown[0]}. It has {', '.join(sorted(there))}.")
    return {assignment: data for assignment, data in packed.items() if not typed or _unit(assignment) in typed}


def _unit(name: str) -> str:
    """`2`, `ps2` and `ps2-pca-by-hand` are all unit 2."""
    return str(int(found[1])) if (found := re.match(r"(?:ps)?(\d+)(?:$|-\D)", name, re.IGNORECASE)) else name


def _parts(packed: dict[str, str]) -> dict[str, tuple[CheckData, str, str]]:
    """Return each answer's unit, kind and name, under the name of its entries in the progress file."""
    return {
        f"{bank.assignment}/{name}": (bank, kind, name)
        for bank in map(CheckData.unpack, packed.values())
        for kind, variants in bank.practice.items()
        for name in variants[0]["questions"]
    }


def _last_reviewed(parts: dict[str, tuple[CheckData, str, str]], saved: dict[str, int]) -> tuple[Drawn, str] | None:
    for entry, (bank, kind, name) in parts.items():
        is_last = saved.get(f"reviewed/{entry}", -1) == saved.get("review turn")
        if is_last and 1 <= (number := saved.get("review number", 0)) <= len(bank.practice[kind]):
            return Drawn(bank, kind, number), name
    return None


def _next_to_review(parts: dict[str, tuple[CheckData, str, str]], saved: dict[str, int], last: Drawn | None) -> str:
    """Choose what has waited longest, from another kind and unit than the last. Code comes only if it went wrong."""

    def order(entry: str) -> tuple[Any, ...]:
        bank, kind, name = parts[entry]
        is_missed = bool(saved.get(f"missed/{entry}"))
        is_same_unit = last is not None and last.bank.assignment == bank.assignment
        return (
            is_same_unit and last is not None and last.kind == kind,
            bank.practice[kind][0]["questions"][name].get("kind") == "function" and not is_missed,
            is_missed != (saved.get("review turn", 0) % 2 == 0),
            is_same_unit and not is_missed,
            saved.get(f"reviewed/{entry}", 0),
            _random.random(),
        )

    return min(parts, key=order)


def _review_prompt(drawn: Drawn, name: str) -> str:
    question, code = drawn.variant["questions"][name], drawn.variant.get("code")
    pieces = [drawn.variant["prompt"], code and f"This code has been run for you:\n\n```python\n{code}\n```"]
    if len(drawn.variant["questions"]) > 1:
        pieces.append(f"**Here, answer {question['number']} alone.** You may need to work out the parts before it.")
    if question.get("kind") == "function":
        pieces.append(f"Write the function in the cell below, and then `{REVIEW_ANSWER} = {name}`.")
    elif form := question.get("form"):
        pieces.append(f"Give as `{REVIEW_ANSWER}`: {_as_text(form)}.")
    return "\n\n".join(filter(None, pieces))


def _checksum(value: Any) -> int:
    return zlib.crc32(repr(value).encode(errors="replace"))


def _explained(failure: CheckFailed, kind: str | None) -> str:
    """An option's explanation is Markdown. Any other message may quote the student, and stays text."""
    sentence = str(failure) if kind == "choice" and failure.mistake else _as_text(str(failure))
    return sentence + (f"\n\n````text\n{failure.example}\n````" if failure.example else "")


def _folded(steps: list[str]) -> str:
    """Each step opens inside the one before, so that a reader can stop as soon as they see the way."""
    text = ""
    for number, step in reversed(list(enumerate(steps, start=1))):
        label = f"Show the solution, step {number} of {len(steps)}" if len(steps) > 1 else "Show the solution"
        text = f"<details><summary>{label}</summary>\n\n{step}\n\n{text}</details>\n"
    return text


def _as_text(sentence: str) -> str:
    """A hint is plain text but for its `code`, and may quote what the student typed."""
    pieces = sentence.split("`")
    pieces[::2] = ["".join(f"&#{ord(c)};" if c in "<>&*_[]$\\" else c for c in piece) for piece in pieces[::2]]
    return "`".join(pieces)


def _show(text: str) -> None:
    from IPython.display import Markdown, display

    display(Markdown(with_pictures(text)))
