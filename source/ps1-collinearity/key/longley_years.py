import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, listed, problem, tex
from helpers.reference.collinearity import r_squared

from .sections import DROPPING, VIF
from .shared import PREDICTORS, economy, factors, inflation, longley, vif_of

ALL_YEARS = "This is the answer for all 16 years. Use your own twelve, `my_years`."


def pruning(X: ndarray, goes_first: ndarray | None = None) -> list[list[int]]:
    """The columns that are left at each stage. The largest VIF goes, unless `goes_first` ranks them beforehand."""
    stages = [list(range(X.shape[1]))]
    while (current := inflation(X[:, (left := stages[-1])])).max() >= 10:
        worst = left[(current if goes_first is None else goes_first[left]).argmax()]
        stages.append([column for column in left if column != worst])
    return stages


def standard_error(X: ndarray, y: ndarray, column: int) -> float:
    noise = y.var() * (1 - r_squared(X, y)) / (len(X) - X.shape[1] - 1)
    return np.sqrt(noise * inflation(X)[column] / X[:, column].var())


def ask_error_inflation(X: ndarray, asked: int, y: ndarray, first_vifs: ndarray) -> Numbers:
    error_inflation = Numbers("error_inflation", np.sqrt(first_vifs[asked]), "factor", see=VIF, within=0.06)
    error_inflation.mistake(
        "variance", first_vifs[asked], "This is the VIF, which multiplies the variance. Take its square root."
    )
    error_inflation.mistake(
        "with_response",
        np.sqrt(inflation(np.column_stack([X, y]))[asked]),
        "You counted `Employed` among the predictors. The response plays no part in a VIF.",
    )
    error_inflation.mistake(
        "standard_error",
        standard_error(X, y, asked),
        "This is the standard error itself. The factor by which collinearity has multiplied it follows from the VIF.",
    )
    error_inflation.mistake(
        "vif_squared", first_vifs[asked] ** 2, "You squared the VIF. A standard error grows with its square root."
    )
    error_inflation.mistake(
        "worst_predictor",
        np.sqrt(first_vifs.max()),
        "This is the factor for the predictor with the largest VIF. The question is about `Unemployed`.",
    )
    error_inflation.mistake(
        "against_simple_regression",
        standard_error(X, y, asked) / standard_error(X[:, [asked]], y, 0),
        "You compared with the regression on `Unemployed` alone, whose residuals are far larger too. "
        "The part that is due to collinearity follows from the VIF.",
    )

    if len(X) < len(economy):
        error_inflation.mistake("all_years", np.sqrt(factors["Unemployed"]), ALL_YEARS)
    for column, name in enumerate(PREDICTORS):
        if column != asked:
            error_inflation.rare_mistake(
                f"of_{name.lower().replace('.', '_')}",
                np.sqrt(first_vifs[column]),
                f"This is the factor for `{name}`. The question is about `Unemployed`.",
            )
    error_inflation.rare_mistake(
        "r_squared",
        1 - 1 / first_vifs[asked],
        "This is the R² of `Unemployed` on the other predictors: a step on the way. Go on to the VIF, and "
        "from that to the standard error.",
    )
    error_inflation.rare_mistake(
        "largest_vif", first_vifs.max(), "This is the largest VIF. Take that of `Unemployed`, and then its square root."
    )
    error_inflation.rare_mistake(
        "simple_over_full",
        standard_error(X[:, [asked]], y, 0) / standard_error(X, y, asked),
        "This is the standard error with `Unemployed` alone, over that in the full model. Their residuals "
        "differ too; the part that is due to collinearity follows from the VIF.",
    )
    error_inflation.rare_mistake(
        "vif_of_the_model",
        np.sqrt(vif_of(r_squared(X, y))),
        "This comes from the R² of `Employed`. A VIF takes the R² of one predictor on the other predictors.",
    )

    error_inflation.worked(
        f"Among the six predictors, `Unemployed` has a VIF of {tex(first_vifs[asked], 2)}.",
        "That multiplies the variance of its slope, so the standard error is multiplied by "
        rf"$\sqrt{{{tex(first_vifs[asked], 2)}}} = {tex(error_inflation.right, 2)}$.",
    )
    return error_inflation


def ask_pruned_r_squared(
    draw: Draw, X: ndarray, y: ndarray, stages: list[list[int]], stage_vifs: list[ndarray], right: float
) -> Numbers:
    first_vifs, kept = stage_vifs[0], X[:, stages[-1]]
    pruned = Numbers("pruned_r_squared", right, "R²", see=DROPPING, within=0.0001)
    pruned.mistake(
        "all_at_once",
        r_squared(X[:, first_vifs < 10], y),
        "You dropped every predictor with a high VIF at once. Drop one, then recompute: the other VIFs fall.",
    )
    pruned.mistake(
        "first_ranking",
        r_squared(X[:, pruning(X, first_vifs)[-1]], y),
        "You dropped predictors in the order of the first VIFs. After each drop, look again for the largest.",
    )
    pruned.mistake(
        "adjusted",
        1 - (1 - right) * (len(kept) - 1) / (len(kept) - kept.shape[1] - 1),
        "This is the adjusted R² of the right model. Give the plain one, which R calls multiple R-squared.",
    )
    pruned.mistake(
        "full_model",
        r_squared(X, y),
        "This is the R² of the full model, or of one with too many predictors left. Go on until every VIF is below 10.",
    )
    pruned.mistake(
        "stopped_early",
        r_squared(X[:, stages[-2]], y),
        "You stopped one predictor too soon: that model still has a VIF above 10.",
    )
    if len(X) < len(economy):
        all_X, all_y = economy.to_numpy(), longley["Employed"].to_numpy()
        pruned.mistake("all_years", r_squared(all_X[:, pruning(all_X)[-1]], all_y), ALL_YEARS)
        # Even an answer with three decimals then shows which route it took.
        routes = np.sort([right, *(mistake.answer for mistake in pruned.mistakes)])
        draw.require(np.diff(routes).min() > 0.0012)
    else:  # Only four decimals tell this from the full model.
        pruned.mistake("one_drop", r_squared(X[:, stages[1]], y), "You dropped one predictor only. Repeat the step.")
    pruned.rare_mistake(
        "one_too_many",
        r_squared(np.delete(kept, stage_vifs[-1].argmax(), axis=1), y),
        "This is the R² after one drop too many. Stop as soon as every VIF is below 10.",
    )
    pruned.worked(
        *(
            f"Among {len(left)} predictors, `{PREDICTORS[left[vifs.argmax()]]}` has the largest VIF, "
            f"{tex(vifs.max(), 1)}. Drop it, and work out the VIFs again."
            for left, vifs in zip(stages[:-1], stage_vifs, strict=False)
        ),
        f"That leaves {listed(f'`{PREDICTORS[column]}`' for column in stages[-1])}, "
        f"with no VIF above {tex(np.ceil(stage_vifs[-1].max()), 0)}.",
        f"The regression of `Employed` on them has $R^2 = {tex(right, 4)}$, "
        f"against {tex(r_squared(X, y), 4)} on all six.",
    )
    return pruned


@problem
def longley_years(draw: Draw) -> list[Question]:
    left_out = draw.given("years_left_out", [], lambda: draw.sample(range(1947, 1963), 4))
    own_years = (
        "Use twelve years of your own in place of `longley`:\n\n"
        f'```python\nmy_years = longley.query("Year not in {left_out}")\n```'
    )
    draw.show(own_years=own_years if left_out else "", years_table="`my_years`" if left_out else "`longley`")
    all_X, all_y = economy.to_numpy(), longley["Employed"].to_numpy()
    is_own = ~np.isin(longley["Year"], left_out)
    X, y, asked = all_X[is_own], all_y[is_own], PREDICTORS.index("Unemployed")
    first_vifs, stages = inflation(X), pruning(X)
    stage_vifs, kept = [inflation(X[:, left]) for left in stages], X[:, stages[-1]]
    for second, largest in (np.sort(each)[-2:] for each in stage_vifs):
        draw.require(not 9 < largest < 11 and (largest < 10 or largest > 1.02 * second))
    draw.require(len(stages) == 4 and (first_vifs < 10).any())

    right = r_squared(kept, y)
    error_inflation = ask_error_inflation(X, asked, y, first_vifs)
    pruned = ask_pruned_r_squared(draw, X, y, stages, stage_vifs, right)
    return [error_inflation, pruned]
