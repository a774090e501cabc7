import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, problem, tex
from helpers.reference.components import eigenpairs

from .sections import ANGLES, STANDARDISE
from .shared import STATES, arrests, fit


def cosine(arrows: ndarray) -> float:
    return arrows[0] @ arrows[1] / np.linalg.norm(arrows, axis=1).prod()


@problem
def two_arrows(draw: Draw) -> list[Question]:
    left_out = draw.given("states_left_out", [], lambda: draw.sample(STATES, 4))
    crime = draw.given("crime", "Assault", lambda: draw.pick(["Assault", "Murder", "Rape"]))
    own_fit = (
        "For this question you have a PCA of your own, without four of the states:\n\n"
        f"```python\nmy_fit = prcomp(arrests.drop({left_out}), scale=True)\n```"
    )
    draw.show(own_fit=own_fit if left_out else "", fit_name="my_fit" if left_out else "fit")
    pair = [arrests.columns.get_loc(name) for name in (crime, "UrbanPop")]
    X = arrests.to_numpy()[[state not in left_out for state in STATES]]
    R = np.corrcoef(X.T)
    variances, vectors = eigenpairs(R)
    loadings, sdev = (vectors * np.sign(vectors[pair[1]]))[pair, :2], np.sqrt(variances[:2])
    arrows = loadings * sdev

    angle = Numbers("arrow_cosine", cosine(arrows), "cosine", see=ANGLES)
    angle.mistake(
        "plain_loadings",
        cosine(loadings),
        "These are the arrows of `scale=0`. Multiply each loading by its component's standard deviation first.",
    )
    angle.mistake("by_variances", cosine(arrows * sdev), "You weighted by the variances. Use the standard deviations.")
    angle.mistake(
        "over_sdev",
        cosine(loadings / sdev),
        "You divided the loadings by the standard deviations, as `scale=1` does to the scores. Multiply the loadings.",
    )
    angle.mistake(
        "correlation",
        R[*pair],
        "This is the correlation itself, which takes all four components. The arrows have only PC1 and PC2.",
    )
    angle.mistake(
        "not_divided", arrows[0] @ arrows[1], "This is the dot product of the arrows. Divide by both their lengths."
    )
    angle.mistake("radians", np.arccos(cosine(arrows)), "This is the angle in radians. Give its cosine.")
    angle.mistake("degrees", np.degrees(np.arccos(cosine(arrows))), "This is the angle in degrees. Give its cosine.")
    if left_out:
        angle.mistake(
            "all_states",
            cosine((fit.rotation.to_numpy() * fit.sdev.to_numpy())[pair, :2]),
            "This is the cosine in `fit`, the PCA of all 50 states. Use `my_fit`.",
        )
    lengths = np.linalg.norm(arrows, axis=1)
    raw_variances, raw_vectors = eigenpairs(np.cov(X.T))
    angle.rare_mistake(
        "not_standardised",
        cosine((raw_vectors * np.sqrt(raw_variances))[pair, :2]),
        "This is the cosine in an unstandardised PCA. `prcomp` standardises only with `scale=True`.",
        STANDARDISE,
    )
    angle.rare_mistake(
        "over_squared_lengths",
        cosine(arrows) / lengths.prod(),
        "This is the dot product over the squared lengths. A length is the square root of a sum of squares.",
    )
    angle.rare_mistake(
        "over_sum_of_lengths",
        arrows[0] @ arrows[1] / lengths.sum(),
        "This is the dot product over the sum of the lengths. Divide by their product.",
    )
    angle.rare_mistake(
        "plain_inner_product",
        loadings[0] @ loadings[1],
        "This is the dot product of the plain loadings. Multiply each by its component's standard "
        "deviation, and divide by both arrows' lengths.",
    )
    angle.worked(
        f"On PC1 and PC2, `{crime}` has the loadings ${tex(loadings[0], 3)}$ and `UrbanPop` ${tex(loadings[1], 3)}$. "
        "Your components may have the other signs, which changes no angle.",
        f"With `scale=1`, each is multiplied by its component's standard deviation, ${tex(sdev, 3)}$. "
        f"The arrows are ${tex(arrows[0], 3)}$ and ${tex(arrows[1], 3)}$.",
        "Divide their dot product by both lengths: "
        rf"${tex(arrows[0] @ arrows[1], 4)} / ({tex(lengths[0], 4)} \cdot {tex(lengths[1], 4)}) "
        f"= {tex(angle.right, 3)}$. "
        f"Their correlation is {tex(R[*pair], 3)}.",
    )
    return [angle]
