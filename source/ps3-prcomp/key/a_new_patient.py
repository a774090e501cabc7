import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, factor, problem, tex

from .sections import NEW_ROWS, READING

ROTATION = np.array([[1, -1], [1, 1]]) / np.sqrt(2)


@problem
def a_new_patient(draw: Draw) -> list[Question]:
    def vary() -> ndarray:
        center = np.array([draw.whole(64, 78), 5 * draw.whole(23, 27)])
        scale = np.array([2 * draw.whole(2, 5), 2 * draw.whole(5, 8)])
        halves = np.array([draw.whole(1, 5), -draw.whole(1, 4)])
        return np.array([center, scale, center + halves * scale // 2])

    center, scale, patient = draw.given("clinic", np.array([[70, 120], [5, 15], [80, 105]]), vary)
    draw.show(pulse_center=center[0], pulse_scale=scale[0], pulse=patient[0])
    draw.show(pressure_center=center[1], pressure_scale=scale[1], pressure=patient[1])
    z = (patient - center) / scale
    draw.require(z.sum() != 0)

    scores = Numbers("patient_scores", z @ ROTATION, "scores", see=NEW_ROWS, within=0.006)
    scores.mistake(
        "not_scaled", (patient - center) @ ROTATION, "You centred but did not scale. Divide by `scale` as well."
    )
    scores.mistake("not_centred", patient / scale @ ROTATION, "You scaled but did not centre. Subtract `center` first.")
    scores.mistake("raw", patient @ ROTATION, "You used her raw values. Subtract `center` and divide by `scale` first.")
    scores.mistake(
        "rows_of_rotation",
        z @ ROTATION.T,
        "You used the rows of the rotation. Each component's loadings are a column.",
        READING,
    )
    scores.mistake(
        "sign_dropped",
        abs(z) @ ROTATION,
        "Her pressure is below the mean, so its standardised value is negative. Keep that sign.",
    )
    scores.mistake(
        "pc2_flipped",
        scores.right * [1, -1],
        "Your score on PC2 has the wrong sign for the table's loadings, where the minus belongs to pulse.",
    )
    scores.mistake("root_left_out", z @ ROTATION * np.sqrt(2), "You left out the 1/√2 that every loading has.", READING)
    scores.mistake(
        "scale_as_variance",
        (patient - center) / np.sqrt(scale) @ ROTATION,
        "You divided by the square roots of `scale`. It holds standard deviations already.",
        READING,
    )
    scores.mistake(
        "scaled_first",
        (patient / scale - center) @ ROTATION,
        "You divided by `scale` before subtracting `center`. The centre is in the original units, so it goes first.",
    )
    scores.step("standardised", z, "the patient in standardised units")
    scores.rare_mistake(
        "over_variances",
        z / scale @ ROTATION,
        "You divided by the squares of `scale`. Standardising divides by the standard deviations themselves.",
    )
    scores.rare_mistake(
        "times_scale", (patient - center) * scale @ ROTATION, "You multiplied by `scale`. Standardising divides by it."
    )
    scores.rare_mistake(
        "one_product_each",
        z * np.diag(ROTATION),
        "Each of these is one standardised value times one loading. A score adds the products of both variables.",
    )
    scores.worked(
        "Standardise her with the stored values: "
        f"$({patient[0]} - {center[0]}) / {scale[0]} = {tex(z[0])}$ "
        f"and $({patient[1]} - {center[1]}) / {scale[1]} = {tex(z[1])}$.",
        "Multiply by the column of PC1 and add: "
        rf"$({tex(z[0])} + {factor(z[1])}) / \sqrt 2 = {tex(scores.right[0], 3)}$.",
        rf"Likewise for PC2: $({tex(-z[0])} + {factor(z[1])}) / \sqrt 2 = {tex(scores.right[1], 3)}$.",
    )
    return [scores]
