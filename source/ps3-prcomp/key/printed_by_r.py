import numpy as np

from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import READING


@problem
def printed_by_r(draw: Draw) -> list[Question]:
    sdev = np.array(draw.given("printed_sdev", [6, 3, 2], lambda: draw.sample(range(15, 0, -1), 3)))
    draw.show(printed_sdev=" ".join(f"{each:{len(str(sdev[0]))}}" for each in sdev))
    variances = sdev**2

    share = Numbers("first_share", variances[0] / variances.sum(), "proportion", see=READING)
    share.mistake(
        "shares_of_sdev", sdev[0] / sdev.sum(), "You took a share of the standard deviations. Square them first."
    )
    share.mistake(
        "square_of_share", (sdev[0] / sdev.sum()) ** 2, "You squared after adding up. Square each one first, then add."
    )
    share.mistake("first_two", variances[:2].sum() / variances.sum(), "This is the share of PC1 and PC2 together.")
    share.mistake(
        "roots",
        np.sqrt(sdev[0]) / np.sqrt(sdev).sum(),
        "You took square roots. R prints standard deviations, so the variances are their squares.",
    )
    share.mistake(
        "of_the_others", variances[0] / variances[1:].sum(), "You divided by PC2 and PC3 only. The total includes PC1."
    )
    share.rare_mistake(
        "total_not_squared",
        variances[0] / sdev.sum(),
        "This is the variance of PC1 over the sum of the standard deviations. Square those too.",
    )
    share.rare_mistake(
        "only_total_squared",
        sdev[0] / variances.sum(),
        "This is the standard deviation of PC1 over the total variance. Square it too.",
    )
    share.rare_mistake(
        "over_their_number",
        variances[0] / len(sdev),
        "This is the variance of PC1 over the number of variables, which is the total only for standardised data.",
    )
    share.rare_mistake("of_pc2", variances[1] / variances.sum(), "This is the share of PC2. R prints PC1 first.")
    share.rare_mistake("of_pc3", variances[2] / variances.sum(), "This is the share of PC3. R prints PC1 first.")
    share.worked(
        f"R prints standard deviations. Only variances add up, so square them: ${tex(variances)}$.",
        f"PC1 has ${variances[0]} / {variances.sum()} = {tex(share.right, 3)}$ of the total.",
    )
    return [share]
