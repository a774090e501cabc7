import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from helpers import biplot, datasets, loadingplot, pairs, prcomp, scoreplot
from helpers.plots.labels import place
from tests.plots import drawn


@pytest.mark.parametrize(("plot", "scale"), [(scoreplot, True), (biplot, True), (biplot, False)])
def test_every_state_is_named_clear_of_other_names_and_of_the_points(plot, scale):
    fit = prcomp(datasets.load_usarrests(), scale=scale)
    ax = plot(fit)
    boxes = drawn.label_boxes(ax)
    assert set(fit.x.index) <= set(boxes)
    assert drawn.collisions(boxes) == []
    points = ax.transData.transform(fit.x.iloc[:, :2])
    assert [name for name, box in boxes.items() if box.count_contains(points)] == []
    assert all(ax.bbox.count_contains(box.corners()) == 4 for box in boxes.values())


@pytest.mark.slow
def test_labels_move_when_the_figure_is_resized_and_the_variables_keep_their_names(arrests_pca):
    ax = biplot(arrests_pca)
    ax.figure.canvas.draw()
    ax.figure.set(size_inches=(3.5, 3.5), dpi=150)
    boxes = drawn.label_boxes(ax)
    assert drawn.collisions(boxes) == []
    assert set(arrests_pca.rotation.index) <= set(boxes)


def test_zooming_hides_the_names_of_points_out_of_view(arrests_pca):
    ax = scoreplot(arrests_pca)
    ax.set(xlim=(2, 4), ylim=(0.5, 2))
    assert set(drawn.label_boxes(ax)) == {"California", "Nevada"}


def test_a_bundle_of_arrows_is_named_in_the_order_of_its_tips():
    fit = prcomp(datasets.load_longley(), scale=True)
    boxes = drawn.label_boxes(loadingplot(fit, kind="arrows"))
    assert sorted(boxes, key=lambda name: boxes[name].y0) == list(fit.rotation["PC2"].sort_values().index)
    assert drawn.collisions(boxes) == []


def test_labels_are_plain_text(bodyfat):
    ax = scoreplot(prcomp(bodyfat), labels=[r"$\nonsense$"] + [None] * 19)
    assert list(drawn.label_boxes(ax)) == [r"$\nonsense$"]


@pytest.mark.parametrize("values", [["$a^$", "$5 to $10"] * 10, range(20)])
def test_the_names_of_groups_are_plain_text(bodyfat, values):
    groups = pd.Series(values, name="$_$")
    for ax in scoreplot(prcomp(bodyfat), groups=groups), pairs(bodyfat.iloc[:, :2], groups=groups)[0, 0]:
        ax.figure.canvas.draw()  # As formulas, these names would raise an error here.
        assert "$_$" in [text.get_text() for text in ax.figure.findobj(plt.Text)]


def test_too_many_labels_are_refused():
    with pytest.raises(ValueError, match="At most 300 points"):
        scoreplot(prcomp(datasets.cloud(np.eye(2), n=301)), labels=True)
    assert not plt.get_fignums()


@pytest.mark.parametrize("seed", range(5))
def test_placement_is_repeatable_and_never_overlaps_however_crowded(seed):
    random = np.random.default_rng(seed)
    anchors = random.normal(100, 3 + 8 * seed, (30, 2))
    sizes = np.c_[random.uniform(10, 70, 30), np.full(30, 9)]
    headings = (anchors - 100) * (np.arange(30) < 8)[:, None]
    scene = (anchors, sizes, headings, anchors[8:], np.empty((0, 2)), np.array([0, 0, 200, 200]), np.empty((0, 4)))
    boxes, again = (np.array([spot.box for spot in place(*scene) if spot]) for _ in range(2))
    np.testing.assert_array_equal(boxes, again)
    assert len(boxes) >= 10 and boxes.min() >= 0 and boxes.max() <= 200
    meet = (boxes[:, None, :2] < boxes[None, :, 2:]).all(axis=2)
    np.testing.assert_array_equal(meet & meet.T, np.eye(len(boxes)))


@pytest.mark.slow
@pytest.mark.parametrize("plot", [scoreplot, biplot])
def test_captions_and_keys_stay_on_the_page(plot, arrests_pca, iris, iris_pca, gasoline, spectra_pca):
    for fit, groups in [(arrests_pca, None), (iris_pca, iris["Species"]), (spectra_pca, gasoline["octane"])]:
        figure = plot(fit, groups=groups).figure
        figure.canvas.draw()
        assert figure.bbox_inches.padded(0.02).count_contains(figure.get_tightbbox().corners()) == 4
