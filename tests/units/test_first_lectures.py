"""The figures of lectures 1 to 4 show what the text says, and its conclusions hold with other seeds and units."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

from helpers import prcomp
from helpers.datasets import load_bodyfat, load_digits, load_iris
from helpers.plots.lectures.arrows import angle_between, drop_on_arrow, points_and_arrows
from helpers.plots.lectures.closest import closest_plane
from helpers.plots.lectures.pixels import numerals
from helpers.plots.lectures.projection import one_point

WOMEN = load_bodyfat(short_names=True)
BODY = WOMEN.drop(columns="bodyfat")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def dashed_line(ax):
    return next(line for line in ax.lines if line.get_linestyle() == "--").get_xydata()


def test_a_residual_runs_from_the_point_to_its_projection():
    one_point([1, 3], [0.8, 0.6])
    assert np.allclose(dashed_line(plt.gca()), [[1, 3], [2.08, 1.56]])


def test_a_point_of_the_biplot_is_projected_on_the_line_of_its_arrow():
    fit = prcomp(BODY)
    ax = points_and_arrows(fit, stretch=8)
    drop_on_arrow(ax, fit, row=2, variable="midarm")
    (point, foot), arrow = dashed_line(ax), fit.rotation.loc["midarm"].to_numpy()[:2]
    assert np.allclose(point, fit.x.loc[2, ["PC1", "PC2"]])
    assert np.allclose([(point - foot) @ arrow, np.linalg.det([foot, arrow])], 0)


def test_the_titles_give_the_angles_of_the_sepal_arrows():
    fit = prcomp(load_iris().drop(columns="Species"), scale=True)
    plain = fit.rotation.iloc[:2, :2]
    angle_between({"plain": plain, "weighted": plain * fit.sdev.head(2)})
    assert [ax.get_title() for ax in plt.gcf().axes] == ["plain: 70°, cosine 0.34", "weighted: 95°, cosine −0.10"]


def test_the_plane_from_its_edge_shows_pc3_on_the_scale_of_pc1():
    fit = prcomp(BODY)
    closest_plane(BODY, fit)
    edge = plt.gcf().axes[1]
    assert np.allclose(edge.collections[0].get_offsets(), fit.x[["PC1", "PC3"]]) and edge.get_aspect() == 1


def test_each_numeral_stands_at_the_scores_of_its_pictures():
    digits = load_digits().head(100)
    fit = prcomp(digits.drop(columns="digit"))
    numerals(fit, digits["digit"])
    assert np.allclose(plt.gca().collections[7].get_offsets(), fit.x.loc[digits["digit"] == 7, ["PC1", "PC2"]])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_bootstrap_leaves_the_thigh_slopes_sign_open_but_not_a_typical_prediction(seed):
    design, fat = np.column_stack([np.ones(20), BODY]), WOMEN["bodyfat"].to_numpy()
    samples = np.random.RandomState(seed).randint(20, size=(1000, 20))
    refits = np.array([np.linalg.lstsq(design[rows], fat[rows])[0] for rows in samples])
    low, high = np.percentile(refits[:, 2], [2.5, 97.5])
    assert low < -8 and high > 2
    assert (refits @ [1, 25, 51, 27]).std() < 1 and (refits @ [1, 25, 45, 27]).std() > 15


@pytest.mark.parametrize("units", [[1, 1, 1], [0.1, 1, 1], 1 / BODY.std()], ids=["recorded", "cm", "standardised"])
def test_one_measurement_rebuilds_nearly_as_much_as_pc1(units):
    S = (BODY * units).cov().to_numpy()
    by_one_variable = (S**2).sum(axis=0) / np.diag(S)
    assert 0.98 < by_one_variable.max() / np.linalg.eigvalsh(S).max() < 1
