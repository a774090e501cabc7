"""Grades the model answers alone, as a student's would be graded."""

from helpers.course.assignment.model import ProblemSet
from helpers.course.folder import Course
from helpers.course.grading.pool import Pool
from helpers.course.sandbox.limits import Limits


def failing_models(course: Course, problem_sets: list[ProblemSet]) -> dict[str, list[str]]:
    """By assignment, the cells that fail with the model answers, each with its error."""
    with Pool(course, Limits.from_settings(course.config.Grading), jobs=1) as pool:
        solution_runs = {problem_set.assignment: pool.run_solutions(problem_set) for problem_set in problem_sets}
    return {
        assignment: [f"the model answers fail in {failure}" for failure in solution_run.failures]
        for assignment, solution_run in solution_runs.items()
        if solution_run.failures
    }
