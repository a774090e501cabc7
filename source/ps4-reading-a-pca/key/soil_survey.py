import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import CHOOSING, SCREE
from .shared import above_average


def ask_share_lost(draw: Draw, sdev: ndarray, variances: ndarray, total: float) -> Numbers:
    lost = Numbers("share_lost", variances[2:].sum() / total, "proportion", see=SCREE)
    lost.mistake(
        "shares_of_sdev",
        sdev[2:].sum() / sdev.sum(),
        "You took shares of the standard deviations. Square them first: only variances add up.",
    )
    lost.mistake("kept", 1 - lost.right, "This is what PC1 and PC2 show. The plot hides the rest.")
    lost.mistake(
        "kept_of_sdev",
        sdev[:2].sum() / sdev.sum(),
        "This is the share of PC1 and PC2 in the standard deviations. Square them first, and give what is left.",
    )
    lost.mistake(
        "next_only", variances[2] / total, "This is the share of PC3 alone. The plot hides all the later ones too."
    )
    lost.mistake("from_pc4", variances[3:].sum() / total, "You left out PC3, which the plot hides too.")
    if draw.is_standard:
        lost.near("next_only", "from_pc4")
    lost.mistake("from_pc2", variances[1:].sum() / total, "You counted PC2 as missing. The plot shows PC1 and PC2.")
    lost.mistake(
        "of_the_kept",
        variances[2:].sum() / variances[:2].sum(),
        "You divided by the variance of PC1 and PC2. Divide by that of all eight.",
    )
    lost.rare_mistake(
        "kept_squared_last",
        1 - (sdev[:2].sum() / sdev.sum()) ** 2,
        "This is what adding the standard deviations and then squaring gives. Square each one first, then add.",
    )
    lost.rare_mistake(
        "lost_squared_last",
        (sdev[2:].sum() / sdev.sum()) ** 2,
        "This is the square of a share of the standard deviations. Square each one first, then add.",
    )
    lost.rare_mistake(
        "over_their_number",
        variances[2:].sum() / len(sdev),
        "This is the hidden variance over the number of variables, which is the total only for standardised data.",
    )
    lost.rare_mistake(
        "only_total_squared",
        sdev[2:].sum() / total,
        "This is a sum of standard deviations over the total variance. Square them too.",
    )
    lost.rare_mistake(
        "of_the_count",
        1 - 2 / len(sdev),
        "This is the share of the components that are missing, six of eight. Weigh each by its variance.",
    )
    lost.rare_mistake(
        "not_divided", variances[2:].sum(), "This is the variance that is missing. Divide it by the total."
    )
    lost.worked(
        f"Square the standard deviations: ${tex(variances)}$. They add up to {tex(total)}.",
        f"The plot shows ${tex(variances[0])} + {tex(variances[1])}$ of that, and hides {tex(variances[2:].sum())}.",
        f"The missing share is ${tex(variances[2:].sum())} / {tex(total)} = {tex(lost.right, 3)}$.",
    )
    return lost


def ask_kaiser_count(sdev: ndarray, variances: ndarray, average: float, total: float) -> Numbers:
    count = above_average(variances)
    kaiser = Numbers("kaiser_count", count, "number of components", see=CHOOSING)
    kaiser.mistake(
        "above_one",
        np.sum(sdev > 1),
        "So many have a variance above 1, but that is the average only after standardising. Work out the average here.",
    )
    kaiser.mistake(
        "of_sdev",
        above_average(sdev),
        "So many standard deviations lie above their average. The rule compares the variances with theirs.",
    )
    kaiser.mistake(
        "all", len(sdev), "That is all of them, but not every variance can be above the average. Count those that are."
    )
    kaiser.rare_mistake(
        "above_mean_sdev",
        np.sum(variances > sdev.mean()),
        "So many variances lie above the average standard deviation. The rule compares them with the average variance.",
    )
    kaiser.rare_mistake(
        "above_the_median",
        np.sum(variances > np.median(variances)),
        "So many variances lie above their median, as half always do. The rule compares them with their mean.",
    )
    kaiser.rare_mistake(
        "sdev_above_mean_variance",
        np.sum(sdev > average),
        "So many standard deviations lie above the average variance. Square them before you compare.",
    )
    kaiser.worked(
        f"Here the rule keeps what is above the average variance, ${tex(total)} / 8 = {tex(average, 2)}$.",
        f"That holds for {listed(variances[:count])}, but not for {tex(variances[count])}. So it keeps {count}.",
    )
    return kaiser


@problem
def soil_survey(draw: Draw) -> list[Question]:
    def falling() -> list[float]:
        return [
            *draw.sample(range(12, 2, -1), 4),
            *draw.sample([2.5, 2, 1.5, 1.2], 2),
            *draw.sample([0.8, 0.5, 0.4, 0.2], 2),
        ]

    sdev = np.array(draw.given("soil_sdev", [9, 6, 4, 3, 2, 1.5, 0.5, 0.5], falling))
    variances, width = sdev**2, len(tex(sdev[0], 1))
    total, average = variances.sum(), variances.mean()
    draw.require(abs(variances / average - 1).min() > 0.1 and abs(sdev - sdev.mean()).min() > 0.1)
    draw.show(soil_sdev=listed(sdev), soil_printed=" ".join(f"{tex(each, 1):>{width}}" for each in sdev))
    lost = ask_share_lost(draw, sdev, variances, total)
    kaiser = ask_kaiser_count(sdev, variances, average, total)
    return [lost, kaiser]
