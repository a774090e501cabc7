import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, dot, factor, problem, tex

from .sections import DISTANCES

THIRDS = np.array([[2, 1, 2], [1, 2, -2], [2, -2, -1]])  # Its rows are orthogonal, and have length 3.


def ask_batch_t2(means: ndarray, batch: ndarray, variances: ndarray, z: ndarray, without_minus: ndarray) -> Numbers:
    centred, kept = batch - means, z[:2]
    t2 = Numbers("batch_t2", (kept**2 / variances).sum(), "T²", see=DISTANCES, within=0.01)
    t2.step("not_divided", kept @ kept, "the sum of the squared scores")
    t2.mistake(
        "over_sdev",
        (kept**2 / variances**0.5).sum(),
        "You divided each squared score by a standard deviation. Divide by the variance.",
    )
    t2.mistake(
        "over_squared_variance",
        (kept**2 / variances**2).sum(),
        "You squared the variances too. They are squares already.",
    )
    t2.mistake("not_squared", (kept / variances).sum(), "You did not square the scores.")
    t2.mistake("first_only", kept[0] ** 2 / variances[0], "This is the part of PC1 alone. Add that of PC2.")
    t2.mistake(
        "pooled", kept @ kept / variances.sum(), "You divided by the sum of the variances. Each score has its own."
    )
    t2.mistake(
        "variances_swapped",
        (kept**2 / variances[::-1]).sum(),
        "Each score is divided by the other component's variance.",
    )
    t2.mistake(
        "not_centred",
        ((THIRDS @ batch / 3)[:2] ** 2 / variances).sum(),
        "You did not centre the batch. Subtract the means first.",
    )
    t2.mistake(
        "no_loadings",
        (centred[:2] ** 2 / variances).sum(),
        "You used the centred readings as scores. Multiply them by the loadings first.",
    )
    t2.mistake("thirds_dropped", 9 * t2.right, "Your scores are three times too large: the loadings are thirds.")
    t2.rare_mistake(
        "minus_missed",
        (without_minus**2 / variances).sum(),
        "This is T² with the third loading of PC2 taken as 2/3. It is −2/3.",
    )
    t2.rare_mistake(
        "sdev_not_squared",
        (kept / variances**0.5).sum(),
        "This is the sum of the standardised scores. Square each before you add.",
    )
    t2.rare_mistake(
        "sum_squared",
        (kept / variances**0.5).sum() ** 2,
        "This is the square of the sum of the standardised scores. Square each before you add.",
    )
    t2.rare_mistake("second_only", kept[1] ** 2 / variances[1], "This is the part of PC2 alone. Add that of PC1.")
    t2.rare_mistake(
        "times_variances", kept**2 @ variances, "This has the squared scores times the variances. Divide by them."
    )
    t2.worked(
        f"Centre the batch with the old means: ${tex(batch)} - {tex(means)} = {tex(centred)}$.",
        *(f"Its score on PC{j + 1} is $({dot(centred, THIRDS[j])}) / 3 = {tex(z[j])}$." for j in range(2)),
        f"$T^2 = {factor(z[0])}^2 / {variances[0]} + {factor(z[1])}^2 / {variances[1]} = {tex(t2.right)}$.",
    )
    return t2


def ask_batch_q(batch: ndarray, centred: ndarray, z: ndarray, without_minus: ndarray, t2: Numbers) -> Numbers:
    kept, length = z[:2], centred @ centred
    q = Numbers("batch_q", z[2] ** 2, "Q", see=DISTANCES, within=0.01)
    q.mistake("not_squared", abs(z[2]), "This is the distance from the plane. Q is its square.")
    q.step("from_the_mean", length, "the squared distance from the mean")
    q.mistake("one_component", z[1:] @ z[1:], "You took away only the part along PC1. The model has two components.")
    q.mistake("less_t2", length - t2.right, "You subtracted T². Subtract the squared scores, not divided by anything.")
    q.mistake(
        "not_centred", batch @ batch - kept @ kept, "You took the length of the batch as measured. Centre it first."
    )
    q.rare_mistake(
        "nothing_centred",
        (THIRDS[2] @ batch / 3) ** 2,
        "This is Q for the batch as measured. Subtract the means first.",
    )
    q.rare_mistake(
        "minus_missed",
        length - without_minus @ without_minus,
        "This is Q with the third loading of PC2 taken as 2/3. It is −2/3.",
    )
    q.rare_mistake(
        "scores_not_squared",
        length - kept.sum(),
        "This is the squared length minus the scores themselves. Subtract their squares.",
    )
    q.rare_mistake(
        "lengths_subtracted",
        length**0.5 - np.linalg.norm(kept),
        "This is the difference of two lengths. Pythagoras subtracts their squares.",
    )
    q.rare_mistake(
        "lengths_subtracted_first",
        (length**0.5 - np.linalg.norm(kept)) ** 2,
        "This is the square of the difference of two lengths. Square each, and then subtract.",
    )
    q.rare_mistake(
        "mean_not_added",
        np.sum((batch - kept @ THIRDS[:2] / 3) ** 2),
        "This compares the batch as measured with a centred reconstruction. Add the means back to that.",
    )
    q.rare_mistake(
        "in_the_plane",
        kept @ kept,
        "This is the sum of the squared scores, the part that lies in the plane. Q is the rest of the squared length.",
    )
    wrong_t2 = {
        "over_sdev": "divided by standard deviations",
        "over_squared_variance": "divided by squared variances",
        "not_squared": "with scores that are not squared",
        "minus_missed": "with a minus missed in PC2",
    }
    for earlier in (each for each in t2.mistakes if each.name in wrong_t2):
        q.rare_mistake(
            f"less_t2_{earlier.name}",
            length - earlier.answer,
            f"This is the squared length minus a T² ({wrong_t2[earlier.name]}). "
            "Subtract the squared scores, not divided by anything.",
        )
    q.worked(
        f"The centred batch is ${tex(centred)}$. Its squared length is {length}.",
        f"Its scores are ${tex(kept)}$, so {tex(kept @ kept)} of that lies in the plane of PC1 and PC2.",
        f"By Pythagoras the rest lies off the plane: $Q = {length} - {tex(kept @ kept)} = {tex(q.right)}$.",
    )
    return q


@problem
def a_new_batch(draw: Draw) -> list[Question]:
    def off_centre() -> list[int]:
        return [draw.sign() * draw.whole(1, 4), draw.sign() * draw.whole(1, 3), draw.sign() * draw.whole(1, 2)]

    means = np.array([42, 25, 28])  # Off the plane of PC1 and PC2, or Q would need no centring.
    batch = np.array(draw.given("batch", [52, 30, 29], lambda: means + off_centre() @ THIRDS))
    variances = np.array(
        draw.given("batch_variances", [20, 8], lambda: [draw.pick([20, 25, 40]), draw.pick([4, 5, 8, 10])])
    )
    centred = batch - means
    z = THIRDS @ centred / 3
    draw.show(means_row=" | ".join(map(tex, means)), batch_row=" | ".join(map(tex, batch)))
    draw.show(first_variance=variances[0], second_variance=variances[1])
    without_minus = np.abs(THIRDS[:2]) @ centred / 3
    t2 = ask_batch_t2(means, batch, variances, z, without_minus)
    q = ask_batch_q(batch, centred, z, without_minus, t2)
    return [t2, q]
