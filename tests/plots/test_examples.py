"""Each function that a student imports to draw, or to simulate points, has an example that runs."""

import doctest

import pytest

import helpers
import helpers.plots

PLOTS = [getattr(helpers, name) for name in helpers.__all__ if name in helpers.plots.__all__]


@pytest.mark.parametrize("function", [*PLOTS, helpers.datasets.cloud], ids=lambda function: function.__name__)
def test_the_example_runs(function):
    (example,) = doctest.DocTestFinder().find(function, globs={function.__name__: function})
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed
