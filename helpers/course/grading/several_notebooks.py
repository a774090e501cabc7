"""An assignment of several notebooks: which file is which, and their results as one."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from helpers.course.assignment.model import ProblemSet, signs
from helpers.course.assignment.source import heading, joined_cell, joined_id
from helpers.course.gradebook.graded_work import GradedWork
from helpers.course.grading.findings import UNANSWERED
from helpers.course.grading.write_up import as_json, unanswered
from helpers.course.submissions.notebooks import likely_notebooks, read_notebook
from helpers.course.submitted import Ungradable


def files_by_notebook(files: dict[str, bytes], problem_set: ProblemSet) -> dict[str, dict[str, bytes]]:
    """Return, for each notebook that was handed in, the student's files without the other notebooks.

    A file goes by its name, or else to the notebook with which it shares most cells.
    """
    ours = {
        each.file_name: set().union(
            *(signs(template.cell["id"], template.grade_id, template.released) for template in each.templates)
        )
        for each in problem_set.notebooks
    }
    owners = {}
    for name in likely_notebooks(files):
        theirs = set[str]()
        with suppress(Ungradable):
            cells = read_notebook(files[name]).cells
            theirs = theirs.union(*(signs(cell.id, cell.grade_id, cell.text) for cell in cells))
        _, _, owners[name] = max((each == PurePosixPath(name).name, len(theirs & ours[each]), each) for each in ours)
    return {
        owner: {name: content for name, content in files.items() if owners.get(name, owner) == owner}
        for owner in set(owners.values()) or ours
    }


def joined_work(problem_set: ProblemSet, results: Sequence[GradedWork]) -> GradedWork:
    """Join the results of the notebooks into one. As in nbgrader, a missing notebook earns nothing."""
    if all(result.cause for result in results):
        return GradedWork(cause=" ".join(dict.fromkeys(result.cause for result in results)))
    whole, cells = GradedWork(), []
    for number, (notebook, result) in enumerate(zip(problem_set.notebooks, results, strict=True)):
        name = notebook.file_name
        if result.cause:
            has_points = any(template.points for template in notebook.templates)
            result = unanswered(notebook, [f"{result.cause} So it got no points."] * has_points)
            tests = (template.grade_id for template in notebook.templates if template.role == "test")
            result = replace(result, findings=dict.fromkeys(tests, UNANSWERED))
        cells.append(heading(number, name))
        cells += [joined_cell(number, name, cell) for cell in json.loads(result.notebook)["cells"]]
        whole = replace(
            whole,
            scores=whole.scores | {joined_id(name, each): value for each, value in result.scores.items()},
            answers=whole.answers | {joined_id(name, each): value for each, value in result.answers.items()},
            findings=whole.findings | {joined_id(name, each): value for each, value in result.findings.items()},
            blank=whole.blank | {joined_id(name, each) for each in result.blank},
            notes=(*whole.notes, *(f"{name}: {note}" for note in result.notes)),
            review_flags=(*whole.review_flags, *(f"{name}: {flag}" for flag in result.review_flags)),
        )
    return replace(whole, notebook=as_json(cells, problem_set))
