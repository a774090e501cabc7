"""Fit a PCR to the first day of real decathlons, and predict a final score."""

import numpy as np

from helpers.datasets import load_decathlon
from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import BACK, NEW_ROWS, ONE_CALL, SCALED

DECATHLON = load_decathlon()
EVENTS = ["100m", "Long.jump", "Shot.put", "High.jump", "400m"]


def _model(X: np.ndarray, y: np.ndarray, k: int, scale: bool = True) -> np.ndarray:
    """The slopes in the original units."""
    sd = X.std(axis=0, ddof=1) if scale else 1
    centred = (X - X.mean(axis=0)) / sd
    loadings = np.linalg.svd(centred, full_matrices=False)[2][:k].T
    return loadings @ np.linalg.lstsq(centred @ loadings, y - y.mean(), rcond=None)[0] / sd


@problem
def first_day(draw: Draw) -> list[Question]:
    held_out = draw.given("late_rows", [3, 17, 30], lambda: draw.sample(range(len(DECATHLON)), 3))
    every_x, every_y = DECATHLON[EVENTS].to_numpy(), DECATHLON["Points"].to_numpy(float)
    X, y, new = np.delete(every_x, held_out, axis=0), np.delete(every_y, held_out), every_x[held_out]
    slopes, jump = _model(X, y, 2), EVENTS.index("Long.jump")
    others = {
        "unscaled": (
            _model(X, y, 2, scale=False),
            "The events are in seconds and in metres: use `scale=True`.",
            SCALED,
        ),
        "all_components": (_model(X, y, 5), "This is least squares, with all five components. Ask for two.", ONE_CALL),
        "one_component": (_model(X, y, 1), "This is the model with one component. Ask for two.", ONE_CALL),
    }
    leak = "The late entries took part in your fit. Fit the model to `known` only."

    slope = Numbers("jump_slope", slopes[jump], "slope", see=BACK, within=0.06)
    for name, (other, hint, see) in others.items():
        slope.mistake(name, other[jump], hint, see)
    slope.mistake("all_rows", _model(every_x, every_y, 2)[jump], leak, NEW_ROWS)
    per_sd = slopes[jump] * X[:, jump].std(ddof=1)
    slope.mistake("per_sd", per_sd, "This slope is per standard deviation of the long jump, not per metre.", SCALED)
    slope.worked(
        'Fit with `fit = pcr("Points ~ .", known, scale=True)`. Its `coef` gives slopes in the original units.',
        f"`fit.coef(2)` has {tex(slope.right, 1)} points a metre for `Long.jump`. That is not the worth of one "
        "more metre: with two components, the long jump also stands for the events that go with it.",
    )

    def predicted(slopes: np.ndarray) -> np.ndarray:
        return y.mean() + (new - X.mean(axis=0)) @ slopes

    points = Numbers("late_points", predicted(slopes), "three predictions", see=NEW_ROWS, within=0.6)
    for name, (other, hint, see) in others.items():
        points.mistake(name, predicted(other), hint, see)
    points.mistake("all_rows", every_y.mean() + (new - every_x.mean(axis=0)) @ _model(every_x, every_y, 2), leak)
    points.mistake(
        "own_means",
        y.mean() + (new - new.mean(axis=0)) @ slopes,
        "You centred the late entries on their own means. New rows are centred on the means of the training rows.",
    )
    points.worked(
        "Use the model that was fitted to `known`, with its own means and standard deviations.",
        f"`fit.predict(late, 2)` gives ${tex(points.right, 0)}$. They really scored ${tex(every_y[held_out])}$.",
    )
    return [slope, points]
