from helpers.questions import Choice, Draw, Question, problem

from .sections import LIBRARIES


@problem
def with_statsmodels(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=LIBRARIES,
        wrong={
            "a": "That line is right: ridge needs standardised predictors, and `ddof=0` is this set's divisor. With "
            "either divisor the columns have mean 0, so it cannot move the mean of the fitted values.",
            "b": "That line is right: statsmodels divides the RSS by N, so its penalty is ours divided by N. And a "
            "penalty on the slopes, however large, would leave the fitted values around 65.",
            "d": "That line is right: with no argument, `predict` gives the fitted values of the model's own rows. "
            "`y` was never centred, so there is no mean to add back. Ask what that model penalises.",
        },
    )
    draw.code(
        faulty_line,
        a="X_s = (X - X.mean()) / X.std(ddof=0)",
        b="penalty = 10 / len(X_s)",
        c="fit = sm.OLS(y, sm.add_constant(X_s)).fit_regularized(alpha=penalty, L1_wt=0)",
        d="fitted = fit.predict()",
    )
    faulty_line.worked(
        "With centred predictors, the fitted values have the intercept as their mean. So the intercept is too small.",
        f"Line {faulty_line.right} adds a column of ones, and `fit_regularized` penalises it like any other column.",
        "Fit the centred response without that column, and add the mean back.",
    )
    return [faulty_line]
