import numpy as np

from helpers.datasets import load_longley
from helpers.questions import Draw, Numbers, Question, problem, tex
from helpers.reference.components import leading_components, prepared

from .sections import COVARIANCE, NEW_ROWS, STANDARDISE

economy = load_longley().set_index("Year").drop(columns="Employed")
INDICATORS, ALL_YEARS = economy.to_numpy(), list(economy.index)


def seen_from(years: list[int], scale: bool = True) -> tuple[float, float]:
    """In the PCA of these years, the size of the last year's score on PC1, and the standard deviation of PC1."""
    X = INDICATORS[np.isin(ALL_YEARS, years)]
    sdev, loadings, _ = leading_components(prepared(X, scale), 1)
    return abs((INDICATORS[-1] - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1) @ loadings[:, 0]), sdev[0]


@problem
def an_unusual_year(draw: Draw) -> list[Question]:
    first_ten = ALL_YEARS[:10]
    years = draw.given("early_years", first_ten, lambda: draw.sample(range(1947, 1961), 10))
    is_first_ten = years == first_ten
    draw.show(last_early_year=years[-1], early_years_text="1947 to 1956" if is_first_ten else f"`{years}`")
    score, sdev = seen_from(years)

    distance = Numbers("distance_of_1962", score / sdev, "distance", see=NEW_ROWS, within=0.011)
    distance.mistake(
        "fitted_on_all",
        np.divide(*seen_from(ALL_YEARS)),
        "You fitted the PCA to all 16 years. Fit it to the ten that are named, and only project 1962.",
    )
    distance.mistake(
        "not_standardised",
        np.divide(*seen_from(years, scale=False)),
        "You did not standardise. `prcomp` does so only with `scale=True`.",
        STANDARDISE,
    )
    distance.mistake("raw_score", score, "This is the score itself. Divide it by the standard deviation of PC1.")
    distance.mistake(
        "over_the_variance",
        score / sdev**2,
        "You divided the score by the variance of PC1. Divide it by the standard deviation.",
    )
    distance.mistake(
        "fitted_with_1962",
        np.divide(*seen_from([*years, 1962])),
        "You fitted the PCA to 1962 as well. A new row must not shape the components that it is projected on.",
    )
    distance.mistake(
        "scaled_with_n",
        score / sdev * np.sqrt(10 / 9),
        "Your distance is √(10/9) times the expected one, as when one standard deviation divides by N. Use N − 1.",
        COVARIANCE,
    )
    if is_first_ten:
        distance.near("fitted_on_all", "over_the_variance")
        distance.mistake(
            "nine_years",
            np.divide(*seen_from(ALL_YEARS[:9])),
            "You left out 1956. A slice by position stops before its end; `economy.loc[1947:1956]` includes it.",
        )
        distance.mistake(
            "eleven_years",
            np.divide(*seen_from(ALL_YEARS[:11])),
            "You included 1957. Unlike a slice by position, `.loc` includes its end.",
        )

    X = INDICATORS[np.isin(ALL_YEARS, years)]
    z, loadings = (INDICATORS[-1] - X.mean(axis=0)) / X.std(axis=0, ddof=1), leading_components(prepared(X, True), 1)[1]
    mean, sd, pc1 = X.mean(axis=0), X.std(axis=0, ddof=1), loadings[:, 0]
    all_scores, all_standardised = (INDICATORS - mean) / sd @ pc1, prepared(INDICATORS, True)
    is_early = np.isin(ALL_YEARS, years)
    early = all_standardised[is_early]
    early_sdev, early_loadings, _ = leading_components(prepared(early, False), 1)
    distance.rare_mistake(
        "sdev_of_all_scores",
        score / all_scores.std(ddof=1),
        "This divides by the standard deviation of all 16 years' scores. That of PC1 comes from the ten fitted years.",
    )
    distance.rare_mistake(
        "sdev_of_new_scores",
        score / all_scores[~is_early].std(ddof=1),
        "This divides by the standard deviation of the other six years' scores. That of PC1 comes from the "
        "ten fitted years.",
    )
    distance.rare_mistake(
        "new_row_not_scaled",
        abs((INDICATORS[-1] - mean) @ pc1) / sdev,
        "This is 1962 centred but not scaled. Divide by the ten years' standard deviations too.",
    )
    distance.rare_mistake(
        "new_row_not_centred",
        abs(INDICATORS[-1] / sd @ pc1) / sdev,
        "This is 1962 scaled but not centred. Subtract the ten years' means first.",
    )
    distance.rare_mistake(
        "new_row_raw",
        abs(INDICATORS[-1] @ pc1) / sdev,
        "This comes from the raw values of 1962. Standardise them first, as the ten years were.",
    )
    distance.rare_mistake(
        "new_row_by_all_years",
        abs(all_standardised[-1] @ pc1) / sdev,
        "This is 1962 standardised with the means and spreads of all 16 years. Use those of the ten.",
    )
    distance.rare_mistake(
        "standardised_on_all",
        abs((all_standardised[-1] - early.mean(axis=0)) @ early_loadings[:, 0]) / early_sdev[0],
        "This is what standardising all 16 years before picking the ten gives. The spreads must come from "
        "the ten alone.",
    )
    distance.rare_mistake(
        "unstandardised_score",
        seen_from(years, scale=False)[0],
        "This is the score in an unstandardised PCA. Pass `scale=True`, and divide by the standard deviation of PC1.",
        STANDARDISE,
    )
    distance.worked(
        "The standardised PCA of the ten years gives PC1 the loadings "
        f"${tex(loadings[:, 0] * np.sign(z @ loadings), 2)}$, "
        f"or their opposites, and a standard deviation of {tex(sdev, 3)}.",
        f"Standardise 1962 with the means and standard deviations of those ten years: ${tex(z, 2)}$.",
        f"Multiply by the loadings and add. The score is {tex(score, 3)}, "
        f"which is ${tex(score, 3)} / {tex(sdev, 3)} = {tex(score / sdev, 2)}$ standard deviations from zero.",
    )
    return [distance]
