"""What the class did on one assignment: scores, each question's difficulty, and the commonest mistakes."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from statistics import mean, median

from helpers.course.assignment.model import Exercise
from helpers.course.assignment.read import read_problem_set
from helpers.course.folder import Course
from helpers.course.gradebook.graded_work import Finding, Reading
from helpers.course.gradebook.status import StudentOutcome, outcomes, per_student
from helpers.course.reports.copying import alike_pairs
from helpers.course.reports.exercises import MarkedExercise, marked_exercises
from helpers.course.reports.marking_report import MarkingSummary
from helpers.course.reports.versions import compare_versions

BANDS = 10


@dataclass
class MistakeCount:
    """The students who made one mistake in one exercise, or who got it wrong in ways that have no name."""

    exercise: Exercise
    finding: Finding
    first: StudentOutcome  # whose finding that is: with own numbers, its sentence may quote theirs
    students: dict[str, StudentOutcome] = field(default_factory=dict)

    @property
    def is_named(self) -> bool:
        return bool(self.finding.mistake) or self.finding.kind != "wrong"


@dataclass
class Difficulty:
    exercise: Exercise
    states: Counter[str] = field(default_factory=Counter)
    earned: float = 0.0
    possible: float = 0.0  # over the answers that have a mark
    out_of: float = 0.0
    unmarked: list[StudentOutcome] = field(default_factory=list)

    @property
    def share(self) -> float | None:
        """The share of points earned; None until all are marked, as the blank answers' zeros come first."""
        return self.earned / self.possible if self.possible and not self.unmarked else None


@dataclass(frozen=True)
class SectionMistakes:
    """A lecture section to teach again, or an exercise that names none, with the mistakes that point to it."""

    mistakes: list[MistakeCount]

    @property
    def reading(self) -> Reading | None:
        return self.mistakes[0].finding.reading

    @property
    def students(self) -> int:
        return len({student for mistake in self.mistakes for student in mistake.students})


class Summary:
    """One assignment's part of the report. Its figures are those of the attempts that count."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.problem_set = problem_set = read_problem_set(course, assignment)
        self.assignment, self.title = assignment, problem_set.title
        self.outcomes = outcomes(course, assignment)
        self.scored = [outcome for outcome in self.outcomes if outcome.score is not None]
        self.scores = [outcome.score for outcome in self.outcomes if outcome.score is not None]
        self.out_of = self.outcomes[0].max_score if self.outcomes else 0.0
        self.marking = MarkingSummary(course, problem_set, {each.filed_under: each.marks for each in self.scored})
        self.questions = [Difficulty(exercise) for exercise in problem_set.exercises]
        self.alike = alike_pairs(course, problem_set, self.scored)
        self.versions = compare_versions(self.scored)
        self._mistakes: dict[tuple[int, str], MistakeCount] = {}
        for outcome in self.scored:
            for difficulty, result in zip(self.questions, marked_exercises(problem_set, outcome), strict=False):
                self._count(outcome, difficulty, result)

    def _count(self, outcome: StudentOutcome, difficulty: Difficulty, result: MarkedExercise) -> None:
        if not result.parts:
            return  # The question was added after this work was graded.
        difficulty.states[result.state] += 1
        difficulty.out_of = result.out_of
        if result.exercise.parts.keys() & outcome.unmarked:
            difficulty.unmarked.append(outcome)
        if result.state != "unmarked":
            difficulty.earned += min(result.points, result.out_of)
            difficulty.possible += result.out_of
        for finding in result.findings:
            if finding.kind != "unanswered":
                tally = MistakeCount(difficulty.exercise, finding, outcome)
                name = (finding.mistake or finding.sentence) if tally.is_named else ""
                self._mistakes.setdefault((id(difficulty), name), tally).students[outcome.student] = outcome

    def having(self, *statuses: str) -> list[StudentOutcome]:
        return [outcome for outcome in self.outcomes if outcome.status in statuses]

    @property
    def handed_in(self) -> int:
        return len(self.having("graded", "needs-review", "ungraded"))

    @property
    def expected(self) -> int:
        return self.handed_in + len(self.having("missing"))

    @property
    def median(self) -> float:
        return median(self.scores)

    @property
    def mean(self) -> float:
        return mean(self.scores)

    @property
    def unmarked(self) -> int:
        return sum(len(difficulty.unmarked) for difficulty in self.questions)

    @property
    def mistakes(self) -> list[MistakeCount]:
        """The mistakes, commonest first. A student counts once, however many parts a mistake cost."""
        return sorted(self._mistakes.values(), key=lambda each: (-len(each.students), not each.is_named))

    @property
    def lessons(self) -> list[SectionMistakes]:
        by_reading = defaultdict(list)
        for mistake in self.mistakes:
            by_reading[mistake.finding.reading or id(mistake.exercise)].append(mistake)
        return sorted(map(SectionMistakes, by_reading.values()), key=lambda lesson: -lesson.students)

    @property
    def hardest(self) -> Difficulty | None:
        """Among the questions that are fully marked, the one on which the class lost the largest share."""
        lossy = [each for each in self.questions if each.earned < each.possible and not each.unmarked]
        return min(lossy, key=lambda each: each.earned / each.possible, default=None)

    @property
    def histogram(self) -> list[int]:
        """Students in each tenth of the maximum. Full marks and extra credit count in the last."""
        bands = Counter(min(BANDS - 1, max(0, int(self._share(score) * BANDS + 1e-9))) for score in self.scores)
        return [bands[band] for band in range(BANDS)]

    def _share(self, score: float) -> float:
        return score / self.out_of if self.out_of else 0.0

    @property
    def struggling(self) -> list[StudentOutcome]:
        """Those who cannot reach half marks, even with full marks for what is still unmarked."""
        low = [each for each in self.scored if each.marks.total + each.marks.waiting < self.out_of / 2]
        return sorted(low, key=lambda outcome: outcome.marks.total)

    @property
    def attention(self) -> list[tuple[str, tuple[str, ...], list[StudentOutcome]]]:
        """Work that waits for the instructor: its status, the reasons, and everyone of whom they are true."""
        groups = defaultdict(list)
        for outcome in self.having("ungraded") + self.having("needs-review"):
            groups[outcome.status, outcome.notes].append(outcome)
        return [(str(status), notes, students) for (status, notes), students in groups.items()]

    @property
    def noted(self) -> list[StudentOutcome]:
        """Graded work that was late or needed a repair."""
        return [outcome for outcome in self.having("graded") if outcome.notes]


@dataclass
class Shortfall:
    """The sets that one student has missed, or has under half marks on."""

    outcome: StudentOutcome
    missing: list[str] = field(default_factory=list)
    under_half: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.missing) + len(self.under_half)


def falling_behind(summaries: list[Summary]) -> list[Shortfall]:
    """Return the students who missed, or scored under half on, two sets or more, the worst first."""
    found: dict[str, Shortfall] = {}
    for summary in summaries:
        for outcome in per_student(summary.having("missing") + summary.struggling):
            if outcome.is_exempt:  # Their partner is not.
                continue
            theirs = found.setdefault(outcome.student, Shortfall(outcome))
            sets = theirs.missing if outcome.status == "missing" else theirs.under_half
            sets.append(summary.assignment.partition("-")[0])
    return sorted((found[student] for student in sorted(found) if len(found[student]) > 1), key=len, reverse=True)
