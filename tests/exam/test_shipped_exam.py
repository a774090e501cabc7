"""The shipped exam's answers, worked out again from nothing but the printed text."""

import re

import numpy as np
import pytest

from helpers.course.assignment.simulate import key_of
from helpers.course.exam.printing import Exam
from helpers.course.shipped import template


def numbers(text):
    return np.array([float(each) for each in re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", text)])


def after(start, text, count):
    return numbers(text.split(start, 1)[1])[:count]


def solved(pages):
    S, means = after("bmatrix", pages["2a"], 4).reshape(2, 2), after("mean height is", pages["2a"], 2)
    values, vectors = np.linalg.eigh(S)
    yield "index_variances", values[::-1]
    yield "index_weights", vectors[:, 0]
    yield "shrub_width", means[1] + (after("shrub is", pages["2c"], 1)[0] - means[0]) * vectors[1, 1] / vectors[0, 1]
    larger, smaller, a, b = after("variances of", pages["2d"], 4)
    yield "lost_S", np.array([[a, -b], [b, a]]) @ np.diag([larger, smaller]) @ np.array([[a, b], [-b, a]])
    S, direction = after("bmatrix", pages["2e"], 9).reshape(3, 3), after("along", pages["2e"], 3)
    assert np.linalg.matrix_rank([S @ direction, direction]) == 1
    yield "three_share", (S @ direction)[0] / direction[0] / np.trace(S)
    yield "apple_sdev", np.sqrt(3 - np.sum(after("[1]", pages["3a"], 2) ** 2))
    rotation = after("PC3", pages["3a"].replace("#####", "0"), 9).reshape(3, 3)
    hidden = 1 if "acidity" in pages["3b"] else 2
    yield "apple_loading", -(rotation[:, 0] @ rotation[:, 1]) / rotation[hidden, 0]
    yield "leg_variance", np.sum(after("deviation", pages["3d"], 3) ** 2) - after("variance of", pages["3d"], 2).sum()
    yield "lake_distance", after("score of", pages["4d"], 1)[0] / np.sqrt(after("The bars are", pages["4d"], 3)[2] / 20)
    center, scale = after("\ncenter", pages["5a"], 8).reshape(2, 4)
    rotation, (mean, *gamma) = after("\ngirth", pages["5a"], 8).reshape(4, 2), after("(Intercept)", pages["5a"], 3)
    yield "cow_slopes", (slopes := rotation @ gamma / scale)
    assert slopes.all()
    yield "cow_excess", center @ slopes
    yield "cow_prediction", mean + (after("has girth", pages["5c"], 4) - center) / scale @ rotation @ gamma
    rmsep = after("RMSEP is", pages["5d"], 5)
    assert np.argmin(np.diff(rmsep)) == 2 and np.argmin(rmsep) == 3


@pytest.mark.slow
def test_26_versions_are_right_and_share_no_numeric_answer_with_the_repository(course):
    course.source = template() / "source"
    assert course.is_exam("exam")
    exam, key = Exam(course, "exam"), key_of(course, "exam")
    assert sum(question.out_of for question in exam.questions) == 50
    versions = exam.versions(26).values()
    for version in versions:
        asked, answers = key.seeded(version.seeds.get).questions, dict(solved(version.pages))
        assert len(answers) == 12
        for name, answer in answers.items():
            assert asked[name]._equals(answer, asked[name].right), name
            assert not np.allclose(key.questions[name].right, asked[name].right), name
    for number in ("1a", "2a", "2d", "2e", "3a", "3c", "3d", "4d", "5a"):
        assert len({version.pages[number] for version in versions}) == 26
