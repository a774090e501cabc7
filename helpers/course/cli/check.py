"""Run the proofs on the class's own source/."""

from argparse import ArgumentParser, Namespace

from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.student_version import released_notebook
from helpers.course.errors import CourseError
from helpers.course.exam.paper import read_paper
from helpers.course.folder import Course
from helpers.course.grading.faults import faults_in
from helpers.course.grading.pool import failing_models
from helpers.course.release.practice import faults_in_practice


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="default: all")
    parser.add_argument("--seeds", type=int, default=10, metavar="N", help="other numbers to prove too (default: 10)")


def run(course: Course, args: Namespace) -> int:
    import matplotlib

    matplotlib.use("agg")
    problem_sets = [read_problem_set(course, name) for name in course.assignments(args.assignments, exams=True)]
    failing, count = failing_models(course, problem_sets), 0
    for problem_set in problem_sets:
        released_notebook(problem_set)
        if course.is_exam(problem_set.assignment):
            read_paper(course, problem_set.assignment)  # It refuses a question that needs a computer.
        found = failing.get(problem_set.assignment) or list(dict.fromkeys(faults_in(course, problem_set, args.seeds)))
        if not course.is_exam(problem_set.assignment):
            found += dict.fromkeys(f"practice: {each}" for each in faults_in_practice(course, problem_set, args.seeds))
        count += len(found)
        print(f"{problem_set.assignment}: {'faults' if found else _what_holds(problem_set)}", flush=True)
        print("".join(f"  {fault}\n" for fault in found), end="")
    if count:
        raise CourseError(f"{count} fault{'s' * (count > 1)} to mend.")
    return 0


def _what_holds(problem_set: ProblemSet) -> str:
    if not (questions := len(problem_set.check_data.questions)):
        return "its model answers pass. Without a key there are no known mistakes to try."
    return f"every proof holds for its {questions} automatic question{'s' * (questions > 1)}."
