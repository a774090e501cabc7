"""The correlation circle, the outlier map, ellipses, new rows and parallel analysis."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.path import Path as Polygon
from numpy.testing import assert_allclose

from helpers import (
    circleplot,
    datasets,
    loadingplot,
    outlierplot,
    parallel_analysis,
    parallelplot,
    pcr,
    prcomp,
    scoreplot,
)
from tests.plots import drawn
from tests.stats.interpretation_in_r import RECORDED


def test_the_circle_has_an_arrow_to_each_variables_correlations(arrests_pca):
    ax = circleplot(arrests_pca, (1, 3))
    assert_allclose(drawn.arrow_tips(ax), arrests_pca.correlations()[["PC1", "PC3"]])
    assert ax.get_aspect() == 1 and ax.patches[0].radius == 1
    boxes = drawn.label_boxes(ax)
    assert len(boxes) == 4 and not drawn.collisions(boxes)


def test_a_constant_variable_has_no_arrow(bodyfat):
    assert list(drawn.labels(circleplot(prcomp(bodyfat.assign(year=1990))))) == list(bodyfat)


@pytest.mark.parametrize("log", [False, True])
def test_the_outlier_map_names_the_rows_beyond_a_limit(arrests_pca, log):
    ax = outlierplot(arrests_pca, 2, log=log)
    assert_allclose(ax.collections[0].get_offsets(), arrests_pca.distances(2))
    assert_allclose([ax.lines[1].get_xdata()[0], ax.lines[0].get_ydata()[0]], arrests_pca.limits(2))
    assert set(drawn.label_boxes(ax)) == {"Alaska", "Rhode Island", "Mississippi"}


def test_new_rows_on_the_outlier_map_have_their_own_limit():
    spectra = datasets.load_octane().drop(columns="octane")
    new = spectra.loc[[1, 25, 26, 36, 37, 38, 39]]
    pca = prcomp(spectra.drop(new.index))
    ax = outlierplot(pca, 2, new=new, level=0.999, log=True)
    assert_allclose(ax.collections[1].get_offsets(), pca.distances(2, new))
    assert drawn.line(ax, "T² limit for new").get_xdata()[0] == pca.limits(2, 0.999, new=True)["T2"]
    assert set(drawn.label_boxes(ax)) == {"25", "26", "36", "37", "38", "39"}


def test_ellipses_are_those_of_factominer_in_their_groups_colours(iris):
    pca = prcomp(iris.iloc[:, :4])
    ax = scoreplot(pca, groups=iris["Species"], ellipses=0.9)
    signs = np.sign(pca.x.iloc[0, :2].to_numpy() * RECORDED["iris_first_scores"])
    for patch, points, in_r in zip(ax.patches, ax.collections, RECORDED["iris_ellipses"].values(), strict=True):
        outline = patch.get_xy()
        centre = outline[:120].mean(axis=0)
        for factor, inside in [(0.998, True), (1.002, False)]:
            assert set(Polygon(outline).contains_points(centre + factor * (in_r * signs - centre))) == {inside}
        assert ax.viewLim.count_contains(outline) == len(outline)
        assert_allclose(patch.get_edgecolor(), points.get_facecolor()[0])


def test_a_group_too_small_for_an_ellipse_has_none(arrests_pca):
    assert len(scoreplot(arrests_pca, groups=["a"] * 2 + ["b"] * 48, ellipses=True).patches) == 1


def test_new_rows_are_projected_named_and_in_view():
    arrests = datasets.load_usarrests()
    pca, new = prcomp(arrests[:10], scale=True), arrests.loc[["Vermont"]]
    ax = scoreplot(pca, (2, 1), new=new)
    assert_allclose(ax.collections[0].get_offsets(), pca.predict(new)[["PC2", "PC1"]])
    assert drawn.legend(ax) == ["New rows"] and "Vermont" in drawn.label_boxes(ax)


def test_the_parallel_plot_sets_variances_against_their_limits():
    analysis = parallel_analysis(datasets.load_usarrests(), shuffles=50, seed=1)
    ax = parallelplot(analysis)
    assert [len(bars) for bars in ax.containers] == [1, 3]
    assert_allclose([bar.get_height() for bar in ax.patches], analysis.variances["observed"])
    assert_allclose(ax.lines[0].get_ydata(), analysis.variances["limit"])


@pytest.mark.parametrize("names", [None, [f"Q{j}" for j in range(30)], [f"{j:b} x {j}" for j in range(30)]])
def test_thirty_unordered_variables_are_bars(names):
    random = np.random.default_rng(0)
    x = random.normal(size=(80, 1)) + random.normal(size=(80, 30))
    ax = loadingplot(prcomp(x if names is None else pd.DataFrame(x, columns=names)))
    assert [len(bars) for bars in ax.containers] == [30, 30]


def test_of_very_many_variables_the_bars_show_those_that_load_most():
    pca = prcomp(datasets.load_digits().drop(columns="digit"))
    ax = loadingplot(pca, 1)
    assert {tick.get_text() for tick in ax.get_yticklabels()} == set(pca.rotation["PC1"].abs().nlargest(40).index)
    assert "40 of 64" in ax.get_ylabel()
    assert len(loadingplot(pca, 1, kind="bars").patches) == 64


def test_a_spectrum_without_names_is_still_a_curve(gasoline):
    assert not loadingplot(prcomp(gasoline.to_numpy()[:, 1:])).containers


def test_bad_arguments_are_explained_and_leave_no_empty_figure(arrests_pca, bodyfat):
    regression = pcr("bodyfat ~ .", bodyfat)
    for call, message in [
        (lambda: circleplot(regression), "result of prcomp"),
        (lambda: scoreplot(regression, new=bodyfat), "prcomp to place new rows"),
        (lambda: scoreplot(arrests_pca, ellipses=95), "ellipses must be a share"),
        (lambda: outlierplot(arrests_pca, 4), "smaller k"),
        (lambda: parallelplot(arrests_pca), "result of parallel_analysis"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            call()
    assert not plt.get_fignums()


def test_the_legend_explains_both_circles(arrests_pca):
    ax = circleplot(arrests_pca)
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["all (cos² = 1)", "half (cos² = 0.5)"]
    assert_allclose([circle.radius**2 for circle in ax.patches[:2]], [1, 0.5])
