"""Score, loadings and scree plots, and biplots."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from helpers import biplot, datasets, loadingplot, pcr, plsr, prcomp, scoreplot, screeplot
from helpers.plots.components import percent
from tests.plots import drawn

PLOTS = [scoreplot, loadingplot, screeplot, biplot]


@pytest.mark.parametrize("plot", PLOTS)
@pytest.mark.parametrize("method", [pcr, plsr])
def test_regressions_are_drawn_on_the_given_axes_and_left_unchanged(plot, method, bodyfat):
    fit = method("bodyfat ~ .", bodyfat)
    scores, loadings = fit.scores.copy(), fit.loadings.copy()
    figure, ax = plt.subplots()
    assert plot(fit, ax=ax) is ax
    assert ax.has_data()
    assert plt.get_fignums() == [figure.number]
    assert fit.scores.equals(scores) and fit.loadings.equals(loadings)


def test_scores_are_drawn_to_scale_on_the_chosen_components(arrests_pca):
    ax = scoreplot(arrests_pca, (3, 1))
    assert_allclose(ax.collections[0].get_offsets(), arrests_pca.x[["PC3", "PC1"]])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("PC3 (8.9% of variance)", "PC1 (62.0% of variance)")
    assert ax.get_aspect() == 1
    assert drawn.labels(ax)["Texas"].xy == tuple(arrests_pca.x.loc["Texas", ["PC3", "PC1"]])


def test_groups_differ_in_colour_and_marker(iris, iris_pca):
    ax = scoreplot(iris_pca, groups=iris["Species"])
    assert drawn.legend(ax) == ["setosa", "versicolor", "virginica"]
    assert_allclose(ax.collections[1].get_offsets(), iris_pca.x.iloc[50:100, :2])
    assert len({tuple(group.get_facecolor()[0]) for group in ax.collections}) == 3
    assert len({group.get_paths()[0].vertices.tobytes() for group in ax.collections}) == 3
    assert not drawn.labels(ax)


def test_groups_follow_the_names_of_the_rows(arrests_pca):
    urban = datasets.load_usarrests()["UrbanPop"].sort_values() > 90
    ax = scoreplot(arrests_pca, groups=urban, labels=False)
    assert_allclose(ax.collections[1].get_offsets(), arrests_pca.x.loc[["California"], ["PC1", "PC2"]])


def test_a_measurement_gets_a_colour_scale(gasoline, spectra_pca):
    points = scoreplot(spectra_pca, groups=gasoline["octane"]).collections[0]
    assert_allclose(points.get_array(), gasoline["octane"])
    assert points.colorbar.ax.get_ylabel() == "octane"


def test_a_highlighted_row_is_ringed_and_named(iris_pca):
    ax = scoreplot(iris_pca, highlight=41)
    assert_allclose(ax.collections[-1].get_offsets(), iris_pca.x.iloc[[41], :2])
    assert list(drawn.labels(ax)) == ["41"]


def test_few_loadings_are_bars(arrests_pca):
    ax = loadingplot(arrests_pca, (2, 4))
    assert_allclose([[bar.get_width() for bar in bars] for bars in ax.containers], arrests_pca.rotation.T.iloc[[1, 3]])
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["Murder", "Assault", "UrbanPop", "Rape"]
    assert drawn.legend(ax) == ["PC2 (24.7% of variance)", "PC4 (4.3% of variance)"]


def test_spectral_loadings_are_curves_against_wavelength(spectra_pca):
    ax = loadingplot(spectra_pca, 3)
    assert_allclose(drawn.line(ax, "PC3").get_xydata(), np.c_[datasets.WAVELENGTHS, spectra_pca.rotation["PC3"]])
    assert ax.get_xlabel() == "Wavelength (nm)"


def test_other_wide_data_name_a_few_variables(gasoline):
    ax = loadingplot(prcomp(gasoline))
    assert len(ax.get_xticks()) == 8
    assert ax.get_xticklabels()[0].get_text() == "octane"


def test_loadings_as_arrows(arrests_pca):
    ax = loadingplot(arrests_pca, kind="arrows")
    assert_allclose(drawn.arrow_tips(ax), arrests_pca.rotation.iloc[:, :2])
    assert ax.get_aspect() == 1


def test_a_single_column_has_loadings_and_a_scree_plot_but_no_plane(bodyfat):
    fit = prcomp(bodyfat[["thigh"]])
    assert drawn.legend(loadingplot(fit)) == ["PC1 (100.0% of variance)"]
    assert [bar.get_height() for bar in screeplot(fit).patches] == [100]
    with pytest.raises(ValueError, match="this fit has 1"):
        scoreplot(fit)


def test_scree_shares_are_of_the_whole_variance(bodyfat):
    ax = screeplot(prcomp(bodyfat.iloc[:, :3]), ncomp=2, threshold=80)
    assert_allclose([bar.get_height() for bar in ax.patches], [78.72, 21.25], atol=0.005)
    assert_allclose(drawn.line(ax, "Cumulative").get_xydata(), [[1, 78.72], [2, 99.97]], atol=0.005)
    assert_allclose(drawn.line(ax, "80%").get_ydata(), 80)


def test_scree_without_the_running_total(arrests_pca):
    assert not screeplot(arrests_pca, cumulative=False).lines


@pytest.mark.parametrize(
    ("share", "text"), [(62.006, "62.0%"), (99.97, "99.97%"), (0.027, "0.03%"), (0, "under 0.01%")]
)
def test_percentages_keep_small_differences(share, text):
    assert percent(share) == text


def test_biplot_arrows_are_the_loadings_times_the_stated_factor(arrests_pca):
    ax = biplot(arrests_pca, labels=False)
    top, right = ax.child_axes
    factor = float(top.get_xlabel().split("× ")[1].rstrip(")"))
    assert_allclose(drawn.arrow_tips(ax), factor * arrests_pca.rotation.iloc[:, :2])
    assert_allclose(ax.collections[0].get_offsets(), arrests_pca.x.iloc[:, :2])
    ax.figure.canvas.draw()
    assert_allclose(factor * np.r_[top.get_xlim(), right.get_ylim()], ax.axis())
    assert ax.get_aspect() == 1


def test_biplot_with_scale_1_has_the_coordinates_of_r(arrests_pca):
    """Alabama and Murder, as biplot(prcomp(USArrests, scale. = TRUE)) draws them, but for the sign of PC1."""
    ax = biplot(arrests_pca, scale=1)
    factor = float(ax.child_axes[0].get_xlabel().split("× ")[-1].rstrip(")"))
    assert_allclose(ax.collections[0].get_offsets()[0], [0.0876126276, -0.1594932265], rtol=1e-6)
    assert_allclose(drawn.arrow_tips(ax)[0] / factor, [5.96781464, -2.94181419], rtol=1e-6)


def test_biplot_of_a_spectrum_names_a_few_long_arrows_and_draws_the_rest_faintly(spectra_pca):
    ax = biplot(spectra_pca)
    named = drawn.labels(ax)
    assert (spectra_pca.rotation.iloc[:, :2] ** 2).sum(axis=1).idxmax() in named
    assert 2 <= len(named) <= 8
    assert len(named) + len(ax.collections[0].get_segments()) == 401


@pytest.mark.parametrize(
    ("plot", "options", "message"),
    [
        (scoreplot, {"components": (0, 1)}, "numbered from 1"),
        (scoreplot, {"components": (1, 5)}, "this fit has 4"),
        (scoreplot, {"components": (1, 1)}, "different"),
        (scoreplot, {"components": ("PC1", "PC2")}, "whole numbers"),
        (scoreplot, {"groups": "Species"}, "one value for each row"),
        (scoreplot, {"groups": ["a", "b"]}, "2 values, but there are 50 rows"),
        (scoreplot, {"groups": [None] + ["a"] * 49}, "missing"),
        (scoreplot, {"groups": [f"g{i}" for i in range(50)]}, "At most 10 groups"),
        (biplot, {"components": 2}, "needs two"),
        (biplot, {"labels": ["a"]}, "labels has 1 values"),
        (biplot, {"highlight": "Ontario"}, "no row 'Ontario'"),
        (biplot, {"scale": 2}, "scale must be 0"),
        (loadingplot, {"kind": "pie"}, "kind must be"),
        (screeplot, {"ncomp": 5}, "from 1 to 4"),
        (screeplot, {"threshold": 0.8}, "percentage"),
    ],
)
def test_bad_options_are_explained_and_leave_no_empty_figure(plot, options, message, arrests_pca):
    with pytest.raises(ValueError, match=message):
        plot(arrests_pca, **options)
    assert not plt.get_fignums()


@pytest.mark.parametrize("plot", PLOTS)
def test_wrong_kinds_of_argument_are_explained(plot, bodyfat, arrests_pca):
    with pytest.raises(TypeError, match="result of prcomp, pcr or plsr, not a DataFrame"):
        plot(bodyfat)
    with pytest.raises(TypeError, match="one matplotlib Axes"):
        plot(arrests_pca, ax=np.array([None, None]))


def test_groups_that_are_also_the_row_names_colour_their_own_rows():
    table = pd.DataFrame({"y": [1.5, 2.5, 3.1, 4.2], "x": [2.25, 3, 7.5, 8.5], "soil": [2, 0, 1, 0]})
    fit = prcomp(table.set_index("soil"))
    drawn = {points.get_label(): points.get_offsets() for points in scoreplot(fit, groups=table["soil"]).collections}
    for soil in (0, 1, 2):
        assert drawn[str(soil)].data == pytest.approx(fit.x.to_numpy()[table["soil"] == soil])
