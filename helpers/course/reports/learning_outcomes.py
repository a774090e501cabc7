"""How the class and each student stand on the course's learning outcomes.

The outcomes are read from the table in a lecture that has the columns Outcome and Lectures. A question counts
towards the outcome of the lecture that it cites.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import mean, multimode

from helpers.course.assignment.model import Exercise, ProblemSet
from helpers.course.assignment.source import read_notebook
from helpers.course.folder import LECTURES, Course
from helpers.course.gradebook.graded_work import Reading
from helpers.course.gradebook.status import StudentOutcome, per_student
from helpers.course.reports.report import Summary

TABLE = re.compile(r"^\|? *(?:learning )?outcomes? *\| *(?:lecture|unit)s?.*\n.*\n((?:.*\|.*\n?)+)", re.I | re.M)
CITATION = re.compile(r"\blectures? (\d+(?:(?:, | and | to |[-–])\d+)*)", re.IGNORECASE)


@dataclass
class Tally:
    """Points earned and points possible, summed over questions."""

    earned: float = 0.0
    possible: float = 0.0

    @property
    def share(self) -> float:
        return self.earned / self.possible

    @property
    def percent(self) -> int:
        """Rounded down, so that 49.8% is not shown as half."""
        return int(100 * self.share + 1e-9)

    @property
    def level(self) -> str:
        """The name of the page's colour for this share."""
        return "full" if self.percent >= 75 else "partial" if self.percent >= 50 else "none"


@dataclass
class LearningOutcome:
    text: str
    lectures: set[int]
    students: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    sections: defaultdict[Reading, Tally] = field(default_factory=lambda: defaultdict(Tally))

    @property
    def mean(self) -> float:
        return mean(points.share for points in self.students.values())

    @property
    def weakest(self) -> Reading | None:
        """The section on whose questions the class earned the smallest share, unless it earned all."""
        lossy = [reading for reading, points in self.sections.items() if points.share < 1]
        return min(lossy, key=lambda reading: self.sections[reading].share, default=None)

    def count(self, level: str) -> int:
        return sum(points.level == level for points in self.students.values())


class OutcomeReport:
    """Adds up marked answers. Missing work, unmarked answers and late penalties say nothing about an outcome."""

    def __init__(self, course: Course, summaries: list[Summary]) -> None:
        self.outcomes = list(read_learning_outcomes(course))
        self.uncounted: defaultdict[str, float] = defaultdict(float)  # by assignment, the points that cite no outcome
        students: dict[str, StudentOutcome] = {}
        for summary in summaries:
            scored = [each for each in per_student(summary.outcomes) if each.score is not None]
            students |= {each.student: each for each in scored}
            for citation in citations(summary.problem_set):
                self._add(summary, scored, *citation)
        self.students = [students[id] for id in sorted(students) if any(id in each.students for each in self.outcomes)]

    def _add(
        self,
        summary: Summary,
        scored: list[StudentOutcome],
        exercise: Exercise,
        lectures: set[int],
        sections: set[Reading],
    ) -> None:
        outcomes = [each for each in self.outcomes if each.lectures & lectures]
        if not outcomes:
            points = (each.points or 0.0 for each in summary.problem_set.templates if each.grade_id in exercise.parts)
            self.uncounted[summary.assignment] += sum(points)
        for result in scored:
            marks = [mark for name, mark in result.marks.points.items() if name in exercise.parts]
            possible = sum(mark.out_of for mark in marks)
            for outcome in outcomes if possible and all(mark.is_given for mark in marks) else ():
                own = [outcome.sections[each] for each in sections if each.lecture in outcome.lectures]
                for total in (outcome.students[result.student], *own):
                    total.earned += min(sum(mark.points for mark in marks), possible)
                    total.possible += possible


def read_learning_outcomes(course: Course) -> Iterator[LearningOutcome]:
    for path in sorted((course.source / LECTURES).glob("[!.]*.ipynb")):
        for table in TABLE.findall("\n\n".join(cell.source for cell in read_notebook(path).cells)):
            for row in table.splitlines():
                text, _, lectures = row.strip(" |").rpartition("|")
                yield LearningOutcome(text.strip(), _numbers(lectures))


def citations(problem_set: ProblemSet) -> Iterator[tuple[Exercise, set[int], set[Reading]]]:
    """Yield each exercise with the lectures and the sections that it cites.

    The key's `see=` comes first, then “lecture 4” in the exercise's text or mark scheme. Failing those, it takes the
    one lecture that the notebook's first cell names, or else the one that its `##` part cites most.
    """
    questions = problem_set.check_data.questions
    of_set = _lectures_in(next((each.released for each in problem_set.templates if each.role == "prose"), ""))
    parts: list[list[tuple[Exercise, set[int], set[Reading]]]] = [[]]
    for exercise in problem_set.exercises:
        if exercise.section:
            parts.append([])
        sections = {Reading(*questions[name]["see"]) for name in exercise.stubs if name in questions}
        models = " ".join(each.model for each in problem_set.templates if each.grade_id in exercise.written)
        named = _lectures_in(f"{exercise.title} {exercise.text}") or _lectures_in(models)
        lectures = {each.lecture for each in sections} or named
        parts[-1].append((exercise, lectures, sections))
    for part in parts:
        of_part = {*multimode(lecture for _, lectures, _ in part for lecture in lectures)}
        default = next((each for each in (of_set, of_part) if len(each) == 1), set())
        yield from ((exercise, lectures or default, sections) for exercise, lectures, sections in part)


def _lectures_in(text: str) -> set[int]:
    return _numbers(" ".join(CITATION.findall(text)))


def _numbers(text: str) -> set[int]:
    """Read “1 and 2”, “3, 5” or “4 to 6”."""
    spans = re.findall(r"(\d{1,3})(?: ?(?:to|[-–]) ?(\d{1,3}))?", text)
    return {number for first, last in spans for number in range(int(first), int(last or first) + 1)}
