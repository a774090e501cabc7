import numpy as np

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import COVARIANCE, SVD


@problem
def singular_values(draw: Draw) -> list[Question]:
    d = np.array(draw.given("svd_values", [20, 10, 5], lambda: draw.sample(range(30, 3, -1), 3)))
    rows = draw.given("svd_rows", 26, lambda: draw.pick([11, 21, 26, 51]))  # N − 1 divides 100.
    draw.require(d[0] >= 15)
    draw.show(svd_values=listed(d))

    variances = Numbers("svd_variances", d**2 / (rows - 1), "variances", see=SVD, within=0.006)
    variances.mistake("over_n", d**2 / rows, "You divided by N. A variance divides by N − 1.", COVARIANCE)
    variances.mistake("sdev", d / np.sqrt(rows - 1), "These are the standard deviations. Square them to get variances.")
    variances.mistake("sums", d**2, "These are sums of squares. Divide them by N − 1.")
    variances.mistake("not_squared", d / (rows - 1), "Square the singular values before you divide them by N − 1.")
    variances.mistake(
        "shares",
        d**2 / (d**2).sum(),
        "These are the shares of the total. For the variances, divide the squares by N − 1, not by their sum.",
    )
    variances.mistake(
        "over_root", d**2 / np.sqrt(rows - 1), "You divided the squares by √(N − 1). Divide them by N − 1."
    )
    variances.mistake("squared_last", (d / (rows - 1)) ** 2, "You squared N − 1 too. Square first, and then divide.")
    variances.mistake(
        "over_columns", d**2 / 2, "You divided by the number of variables less one. N counts the observations."
    )
    variances.mistake("as_given", d, "These are the singular values themselves. A variance is d² / (N − 1).")
    variances.rare_mistake(
        "over_variables",
        d**2 / len(d),
        "These are the squares over the number of variables. Divide by N − 1, where N counts the observations.",
    )
    variances.rare_mistake(
        "over_n_not_squared", d / rows, "These are the singular values over N. Square them, and divide by N − 1."
    )
    variances.rare_mistake(
        "roots", np.sqrt(d) / (rows - 1), "You took square roots of the singular values. Square them instead."
    )
    variances.worked(
        f"A squared singular value is the sum of squares of that component's scores: ${tex(d**2)}$.",
        f"Divide by $N - 1 = {rows - 1}$: ${tex(variances.right)}$.",
    )
    return [variances]
