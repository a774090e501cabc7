"""The report's part on written answers: the rubric items most often missed, and how the markers compare."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from statistics import mean

from helpers.course.assignment.model import ProblemSet
from helpers.course.folder import Course
from helpers.course.gradebook.manual.mark_sheet import breakdowns, points_by_marker, read_mark_sheet
from helpers.course.gradebook.manual.rubrics import Item
from helpers.course.gradebook.records import Marks


@dataclass(frozen=True)
class MissedItem:
    title: str
    item: Item
    missed: int
    marked: int


@dataclass
class MarkedQuestion:
    title: str
    out_of: float
    points: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))  # by marker
    # For each answer that two assistants marked, how far apart they were.
    gaps: list[float] = field(default_factory=list)

    @property
    def means(self) -> dict[str, float]:
        return {marker: mean(points) for marker, points in self.points.items()}

    @property
    def agreed(self) -> int:
        return self.gaps.count(0)

    @property
    def mean_gap(self) -> float:
        return mean(self.gaps)


class MarkingSummary:
    def __init__(self, course: Course, problem_set: ProblemSet, counted: Mapping[str, Marks]) -> None:
        """Count these marks, which are by student those of the attempt that counts."""
        sheet = read_mark_sheet(course, problem_set.assignment)
        titles = {name: each.title for each in problem_set.exercises for name in each.parts if name in each.written}
        questions = {
            name: MarkedQuestion(titles[name], sheet.cells[name].out_of) for name in titles if name in sheet.cells
        }
        marked: Counter[tuple[str, Item]] = Counter()
        missed: Counter[tuple[str, Item]] = Counter()
        for marks in counted.values():
            for name, breakdown in breakdowns(sheet.cells, marks).items():
                items_asked = breakdown.ticks if name in questions else ()
                marked.update((name, item) for item in items_asked)
                missed.update((name, item) for item in items_asked if breakdown.costs(item))
        for key, row in sheet.rows.items():
            if row.student not in counted or not (question := questions.get(row.grade_id)):
                continue
            given = points_by_marker(sheet, key)
            for marker, points in given.items():
                question.points[marker].append(points)
            twice = [given[each.marker] for each in sheet.shares[key].values() if each.sent and each.marker in given]
            if len(twice) > 1:
                question.gaps.append(max(twice) - min(twice))
        items = (MissedItem(titles[name], item, count, marked[name, item]) for (name, item), count in missed.items())
        self.missed = sorted(items, key=lambda each: (-each.missed / each.marked, each.title, each.item.text))
        self.questions = [question for question in questions.values() if question.points]
        self.markers = sorted({marker for question in self.questions for marker in question.points})
