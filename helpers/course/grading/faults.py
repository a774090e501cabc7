"""Finds the faults that `course check` reports in a set with a key."""

import math
from collections.abc import Iterator

from helpers.course.assignment import proofs
from helpers.course.assignment.fill import using_key
from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.proofs import LocalRun
from helpers.course.assignment.read import build_problem_set
from helpers.course.folder import Course
from helpers.course.gradebook.manual.rubrics import Scheme
from helpers.questions.key_files import has_key
from helpers.questions.variants import VariantAssignment


def faults_in(course: Course, problem_set: ProblemSet, seeds: int) -> Iterator[str]:
    """Yield each failed proof, unbalanced mark scheme and missing section, also for `seeds` other numbers."""
    if not has_key(course.source / problem_set.assignment):
        return
    with using_key(course.source / problem_set.assignment):
        paper = LocalRun(course, problem_set)
        yield from proofs.faults(paper)
        yield from unbalanced_schemes(course, problem_set)
        yield from proofs.missing_sections(course, paper.questions.values())
        yield from faults_with_other_numbers(course, paper, seeds)


def faults_with_other_numbers(course: Course, paper: LocalRun, seeds: int) -> Iterator[str]:
    """The first fault of each question, on the numbers of that many students."""
    seeded = {name for problem in paper.key.problems for name in problem.standard.questions}
    if not seeded or seeds < 1:
        return
    personal = build_problem_set(course, paper.problem_set.assignment, VariantAssignment("student", "proofs", seeds))
    for student in range(seeds):
        theirs = LocalRun(course, personal, f"student-{student}")
        for name in sorted(seeded):
            if fault := next(proofs.faults(theirs, proofs.FOR_EVERY_VARIANT, {name}), None):
                seeded.remove(name)
                yield f"with other numbers, {fault}"


def unbalanced_schemes(course: Course, problem_set: ProblemSet) -> Iterator[str]:
    for template in (
        template for template in problem_set.templates if template.is_answer and template.points is not None
    ):
        items = Scheme(template.model, template.role == "answer", course.config).items
        if (total := sum(item.points for item in items if item.points > 0)) and not math.isclose(
            total, template.points or 0
        ):
            yield f"{template.grade_id}: its mark scheme adds up to {total:g}, not to its {template.points:g}"
