import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import pairs


def test_each_panel_shows_its_column_against_its_row(bodyfat):
    grid = pairs(bodyfat.iloc[:, :3])
    assert [ax.texts[0].get_text() for ax in grid.diagonal()] == ["triceps", "thigh", "midarm"]
    assert_allclose(grid[2, 0].collections[0].get_offsets(), bodyfat[["triceps", "midarm"]])
    assert grid[0, 1].get_title() == "r = 0.92"
    assert grid[0, 1].get_xlim() == grid[2, 1].get_xlim() == grid[1, 0].get_ylim()


def test_the_one_text_column_gives_the_groups(iris):
    grid = pairs(iris.iloc[:, 2:])
    assert grid.shape == (2, 2)
    assert [text.get_text() for text in grid[0, 0].figure.legends[0].texts] == ["setosa", "versicolor", "virginica"]


def test_missing_values_and_constant_columns_are_drawn(bodyfat):
    data = bodyfat[["thigh"]].astype("Float64").assign(constant=1)
    data.iloc[0, 0] = None
    grid = pairs(data)
    assert grid[0, 1].get_title() == ""
    assert grid[0, 1].get_xlim() == (0, 2)


def test_unplottable_data_are_explained(iris, gasoline):
    for data, options, message in [
        (gasoline, {}, "2 to 12 numeric columns; got 402"),
        (iris.assign(site="north"), {"groups": "Species"}, "'site' is not numeric"),
        (iris, {"groups": "species"}, "no column 'species'"),
        (iris.assign(mass=np.nan), {}, "'mass' has no numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            pairs(data, **options)
