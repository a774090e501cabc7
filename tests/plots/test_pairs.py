import numpy as np
import pytest
from numpy.testing import assert_allclose

from helpers import datasets, pairs


def test_each_panel_shows_its_column_against_its_row(bodyfat):
    grid = pairs(bodyfat.iloc[:, :3])
    assert [ax.texts[0].get_text() for ax in grid.diagonal()] == ["triceps", "thigh", "midarm"]
    assert_allclose(grid[2, 0].collections[0].get_offsets(), bodyfat[["triceps", "midarm"]])
    assert grid[0, 1].get_title() == "r = 0.92"
    assert grid[0, 1].get_xlim() == grid[2, 1].get_xlim() == grid[1, 0].get_ylim()


def test_a_small_grid_has_print_for_a_slide(bodyfat):
    grid = pairs(bodyfat.iloc[:, :3])
    texts = [grid[0, 0].texts[0], grid[0, 1].title, grid[2, 0].get_xticklabels()[0]]
    assert min(text.get_fontsize() for text in texts) >= 12


@pytest.mark.parametrize("columns", [2, 4])
def test_long_names_stay_in_their_panels(columns):
    grid = pairs(datasets.load_un98().iloc[:, 9 : 9 + columns])
    grid[0, 0].figure.canvas.draw()
    assert all(ax.bbox.count_contains(ax.texts[0].get_window_extent().corners()) == 4 for ax in grid.diagonal())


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
        (iris.assign(site="north"), {"groups": "Species"}, "not numeric in column 'site'"),
        (datasets.load_usarrests().reset_index(), {}, "not numeric in column 'State'"),
        (iris.iloc[:, :4].astype({"Sepal.Width": str}).replace("3.5", "?"), {}, "na_values"),
        (iris, {"groups": "species"}, "no column 'species'"),
        (iris.assign(mass=np.nan), {}, "'mass' has no numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            pairs(data, **options)
