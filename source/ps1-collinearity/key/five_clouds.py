import numpy as np

from helpers.plots.lectures.covariance import shuffled_clouds
from helpers.questions import Draw, Labels, Question, problem, tex

from .sections import CLOUDS

# Each matrix that the notebook draws, and how to know its cloud.
SHAPES = {
    "tall": ([[2, 0], [0, 8]], "has no lean, and more variance up than across"),
    "wide": ([[8, 0], [0, 2]], "has no lean, and more variance across than up"),
    "falling": ([[5, -4], [-4, 5]], "has a negative covariance, so its cloud falls"),
    "plump": ([[5, 2], [2, 5]], "rises with a correlation of only 0.4, so its cloud is plump"),
    "thin": ([[5, 4], [4, 5]], "rises with a correlation of 0.8, so its cloud is thin"),
}
LETTER_OF = {
    shape: letter
    for letter, points in shuffled_clouds([S for S, _ in SHAPES.values()]).items()
    for shape, (S, _) in SHAPES.items()
    if np.allclose(points.cov(), S)
}


@problem
def five_clouds(draw: Draw) -> list[Question]:
    order = draw.shuffled(SHAPES)
    letters = [LETTER_OF[shape] for shape in order]
    draw.require(letters != sorted(letters))  # That is the answer cell's example.
    draw.show(
        cloud_matrices=", ".join(
            rf"$\mathbf S_{number} = {tex(SHAPES[shape][0])}$" for number, shape in enumerate(order, start=1)
        )
    )

    def swapping(*pairs: tuple[str, str]) -> list[str]:
        partner = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
        return [LETTER_OF[partner.get(shape, shape)] for shape in order]

    matching = Labels("matching_clouds", letters, "clouds", see=CLOUDS, among="ABCDE")
    axes, signs, strengths = ("tall", "wide"), ("falling", "thin"), ("plump", "thin")
    mistakes = {
        "axes_swapped": (
            swapping(axes),
            "The tall cloud and the wide one have changed places. "
            "The top left entry is the variance of the variable drawn across.",
        ),
        "sign_swapped": (
            swapping(signs),
            "The two leans have changed places. With a negative covariance, the cloud falls.",
        ),
        "strength_swapped": (
            swapping(strengths),
            "The two rising clouds have changed places. "
            "With the same variances, the larger covariance makes the thinner cloud.",
        ),
        "axes_and_strength_swapped": (
            swapping(axes, strengths),
            "Two pairs have changed places. The top left entry is the variance across, "
            "and a larger covariance makes a thinner cloud.",
        ),
        "axes_and_sign_swapped": (
            swapping(axes, signs),
            "Two pairs have changed places. The top left entry is the variance across, "
            "and a negative covariance makes a cloud fall.",
        ),
    }
    by_cloud = ["ABCDE"[letters.index(letter)] for letter in "ABCDE"]
    other_way = "This list gives the matrix for each cloud, with A for the first. Give the cloud for each matrix."
    or_other_way = " The same list comes from giving the matrix for each cloud, not the cloud for each matrix."
    for name, (answer, hint) in mistakes.items():
        matching.mistake(name, answer, hint + (or_other_way if answer == by_cloud else ""))
    if by_cloud not in [letters, *(answer for answer, _ in mistakes.values())]:
        matching.mistake("matrix_for_each_cloud", by_cloud, other_way)
    matching.worked(*(f"${tex(SHAPES[shape][0])}$ {SHAPES[shape][1]}: {LETTER_OF[shape]}." for shape in order))
    return [matching]
