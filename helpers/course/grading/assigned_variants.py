"""Which variants of the problems a submission was assigned, and which others its answers are right for."""

import pickle
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from helpers.checks.check_data import variant_of
from helpers.checks.numbers import numbers_in
from helpers.course.assignment.model import ProblemSet
from helpers.course.gradebook.graded_work import AssignedVariants, Fit
from helpers.questions.variant_answers import VariantAnswers


def assigned_variants_of(problem_set: ProblemSet, typed_id: str, answers: Mapping[str, Any]) -> AssignedVariants | None:
    if not (typed_id and problem_set.variant_answers):
        return None
    data, count = problem_set.check_data, len(problem_set.variant_assignment.seeds)
    tables = _tables(problem_set.variant_answers)
    variants = {each.problem: variant_of(data.salt, each.problem, typed_id, count) for each in tables.values()}
    fits = []
    for name, table in tables.items():
        given = numbers_in(answers.get(name))
        if given is not None and (others := table.others_fitting(np.ravel(given), variants[table.problem])):
            number = data.questions.get(name, {}).get("number", name)
            fits.append(Fit(number, table.problem, others, len(others) / count))
    return AssignedVariants(variants, fits)


@lru_cache(maxsize=1)
def _tables(pickled: bytes) -> dict[str, VariantAnswers]:
    return dict(pickle.loads(pickled))
