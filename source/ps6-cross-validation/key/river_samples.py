"""Read from summary(pcr) what a model gains on new rows."""

import numpy as np

from helpers import pcr
from helpers.datasets import cloud
from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import OVERFITTING, SUMMARY


@problem
def river_samples(draw: Draw) -> list[Question]:
    seed = draw.given("river_seed", 1, lambda: draw.whole(2, 10**6))
    useful = draw.pick([2, 3, 4])
    parts = [draw.whole(60 // useful, 80 // useful) if at < useful else draw.whole(1, 4) / 4 for at in range(5)]
    columns = cloud(np.eye(6), 24, seed=seed)
    table = (columns.iloc[:, :5] * [16, 8, 4, 2, 1]).round(1)
    table["nitrate"] = (columns @ np.sqrt([*parts, 100 - sum(parts)]) * draw.whole(40, 90) / 100).round(1)
    fit = pcr("nitrate ~ .", table, validation="CV", segments=4, seed=seed)
    draw.printout("river_summary", {"summary(fit)": fit.summary()})
    errors, adjusted = fit.rmsep().to_numpy().round(3)
    best = int(errors.argmin())
    training = np.cumsum([np.corrcoef(fit.scores[name], table["nitrate"])[0, 1] ** 2 for name in fit.scores])
    left = (errors[best] / errors[0]) ** 2
    gain = Numbers("share_removed", 1 - left, "proportion", see=SUMMARY)
    gain.margin("the lead of the lowest RMSEP", np.sort(errors)[1] - errors[best], 0.02)
    gain.mistake(
        "not_squared",
        1 - errors[best] / errors[0],
        "You compared the RMSEPs. They are roots, so square them to get mean squared errors.",
    )
    gain.mistake("what_is_left", left, "This is the proportion of the error that is left, not the one that is removed.")
    gain.mistake(
        "training",
        training[best - 1],
        "This is the R² on the training rows, which is too high. Use the block VALIDATION.",
        OVERFITTING,
    )
    gain.rare_mistake("adjusted", 1 - (adjusted[best] / errors[0]) ** 2, "You used the row adjCV. Go by the row CV.")
    gain.rare_mistake(
        "against_one_component",
        1 - (errors[best] / errors[1]) ** 2,
        "You compared with the model of one component. The mean alone is the column (Intercept).",
    )
    gain.worked(
        "In the row CV, find the lowest RMSEP and that of the mean alone. A mean squared error is an RMSEP squared.",
        f"The lowest is under “{best} comps”: $1 - ({tex(errors[best])} / {tex(errors[0])})^2 = {tex(gain.right, 3)}$. "
        f"On its training rows, the same model has an R² of {tex(training[best - 1], 3)}.",
    )
    return [gain]
