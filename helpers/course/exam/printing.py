"""Draws the versions of an exam, prints them into exams/, and remembers what was printed."""

import json
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

from helpers.course.assignment.simulate import key_of
from helpers.course.assignment.source import read_notebook, tag_as_exam
from helpers.course.errors import CourseError
from helpers.course.exam.pages import key_page, question_page
from helpers.course.exam.paper import PaperQuestion, read_paper
from helpers.course.exam.pdf import call, pdf
from helpers.course.files import write_whole
from helpers.course.folder import CONFIG_FILE, EXAM_TAG, LECTURES, Course
from helpers.course.lms.sheets.table import as_csv, read_table
from helpers.course.store.state import read_state, write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import digest, submitters
from helpers.questions.keys import beside
from helpers.questions.problems import KeyFault, Problem, Variant
from helpers.questions.typeset import tex
from helpers.questions.values import Numbers
from helpers.questions.variants import PINNED

MARKS, FORMULAS = "marks.csv", "formulas"
TRIES = 40  # to find numbers that no other version has


@dataclass(frozen=True)
class Version:
    seeds: dict[str, str]  # by problem
    pages: dict[str, str]  # by question
    key_pages: dict[str, str]

    def record(self) -> dict[str, Any]:
        digests = {
            name: {n: digest(page) for n, page in getattr(self, name).items()} for name in ("pages", "key_pages")
        }
        return {"seeds": self.seeds, **digests}


class Exam:
    """A set on paper. `printed` holds the record of each version that has been printed, by its letter."""

    def __init__(self, course: Course, name: str) -> None:
        self.course, self.name, self.folder = course, name, course.root / "exams" / name
        self.questions: list[PaperQuestion] = read_paper(course, name)
        self.printed: dict[str, dict[str, Any]] = read_state(course, "exams").get(name, {})

    def versions(self, count: int = 0) -> dict[str, Version]:
        """Return the printed versions as the source gives them now, and new ones up to `count`."""
        key, versions = key_of(self.course, self.name), dict[str, Version]()
        with beside(self.course.source / self.name):
            taken = {problem.name: [_numbers(problem.standard)] for problem in key.problems}
            for letter in ascii_uppercase[: max(count, len(self.printed))]:
                seeds, values = dict(self.printed.get(letter, {}).get("seeds", {})), dict[str, Any]()
                for problem in key.problems:
                    if problem.name not in seeds:
                        seeds[problem.name] = self._new_seed(problem, letter, taken[problem.name])
                    taken[problem.name].append(_numbers(variant := _drawn(problem, seeds[problem.name])))
                    values |= variant.values
                asked = key.seeded(seeds.__getitem__).questions
                pages = {each.number: question_page(each, asked, values) for each in self.questions}
                keys = {each.number: key_page(each, asked, values, self.course.config) for each in self.questions}
                versions[letter] = Version(seeds, pages, keys)
        return versions

    def _new_seed(self, problem: Problem, letter: str, taken: list[set[str]]) -> str:
        """Choose the draw that shares least with the public numbers, then the others, then the last version."""
        if not (secret := self.course.config.Course.get("seed", "")):
            raise CourseError(
                f'An exam needs the class\'s secret: c.Course.seed = "…" in {CONFIG_FILE}. '
                "A folder that `course init` made has one."
            )
        shared: dict[str, tuple[int, int, int]] = {}
        for attempt in range(TRIES):
            variant = _drawn(problem, seed := f"exam/{digest([str(secret), self.name, letter, attempt])}")
            numbers, twins = _numbers(variant), sum(_subject(variant) in each for each in taken)
            shared[f"{seed}{PINNED}{variant.pin}"] = (len(numbers & taken[0]), twins, len(numbers & taken[-1]))
            if (0, 0, 0) in shared.values():
                break
        return min(shared, key=shared.__getitem__)

    def changed(self, versions: dict[str, Version], part: str) -> str:
        """List the questions whose "pages" or "key_pages" are no longer as they were printed."""
        pairs = [(record[part], versions[letter].record()[part]) for letter, record in self.printed.items()]
        return ", ".join(dict.fromkeys(n for old, new in pairs for n in (*new, *old) if old.get(n) != new.get(n)))

    def write(self, versions: dict[str, Version], paper: str) -> list[str]:
        """Write every file, or none if one cannot be made. Returns what the instructor should know."""
        files, source = {}, self.course.source / self.name
        boxes = [(each.number, each.out_of) for each in self.questions]
        boxes.append(("Total", sum(each.out_of for each in self.questions)))
        grid = call("marks", listed=json.dumps([[label, f"{points:g}"] for label, points in boxes]))
        for letter, version in versions.items():
            text, label = "\n".join(version.pages.values()), f"Version {letter}"
            cover, heading, rest = text.partition("\n## ") if "\n## " in self.questions[0].before else ("", "", text)
            body = f"{call('identity')}{cover}{grid}{heading}{rest}"
            files[f"{letter}.pdf"] = pdf(call("sheet", body, label=label, paper=paper, answered=True), source)
            body = "\n".join(version.key_pages.values())
            files[f"{letter}-key.pdf"] = pdf(call("sheet", body, label=f"{label}: key", paper=paper, size=9.5), source)
        if (formulas := self.course.source / LECTURES / f"{FORMULAS}.ipynb").is_file():
            body = "\n\n".join(cell.source for cell in read_notebook(formulas).cells if cell.cell_type == "markdown")
            files[f"{FORMULAS}.pdf"] = pdf(call("sheet", body, label="Formulas", paper=paper, size=9), formulas.parent)
        notes = self._keep_from_students()
        if changed := self.changed(versions, "key_pages"):
            earlier = self.folder / f"replaced-{len(list(self.folder.glob('replaced-*'))) + 1}"
            for path in list(self.folder.glob("*.pdf")):
                write_whole(earlier / path.name, path.read_bytes())
            notes.append(f"The keys have changed in {changed}: give markers the new ones. The old are in {earlier}.")
        for name, content in files.items():
            write_whole(self.folder / name, content)
        records = {self.name: {letter: version.record() for letter, version in versions.items()}}
        in_transaction(self.course, lambda book: write_state(book.db.connection(), "exams", records))
        if _is_unused(self.folder / MARKS):
            write_whole(self.folder / MARKS, as_csv([["student_id", "version", *(q.number for q in self.questions)]]))
        else:
            notes.append(f"{MARKS} has been filled in, so it was left as it is.")
        return notes

    def _keep_from_students(self) -> list[str]:
        """Tag an ordinary set as an exam, unless students have it already."""
        course, name = self.course, self.name
        if course.is_exam(name):
            return []
        if name in read_state(course, "variants") or submitters(course, name):
            return [f"{name} has been released, so students may know its questions."]
        tag_as_exam(course, name)
        return [f"{name} is an exam now, and will not be released: its text cells have the tag `{EXAM_TAG}`."]


def _drawn(problem: Problem, seed: str) -> Variant:
    try:
        return problem.variant(seed)
    except KeyFault as error:
        raise CourseError(f"The key cannot be used: {error}.") from error


def _subject(variant: Variant) -> str:
    """Return the problem's main numbers or, if it has none, the order of its options."""
    return repr(variant.values) if variant.subject is None else tex(variant.subject)


def _numbers(variant: Variant) -> set[str]:
    answers = (f"{name} {tex(each.right)}" for name, each in variant.questions.items() if isinstance(each, Numbers))
    return {_subject(variant), *answers}


def _is_unused(sheet: Path) -> bool:
    """Whether there is no such file, or one with nothing but a header."""
    try:
        table = read_table(sheet, len)
    except CourseError:
        return not sheet.exists()
    return table is not None and len(table.lines) == 1
