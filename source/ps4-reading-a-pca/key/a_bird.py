import numpy as np

from helpers.questions import READY_MADE, Draw, Numbers, Question, factor, problem, tex

from .sections import RECONSTRUCTION


@problem
def a_bird(draw: Draw) -> list[Question]:
    def vary() -> list[list[float]]:
        means = [draw.whole(36, 48), draw.whole(16, 22), 5 * draw.whole(36, 46)]
        return [means, [draw.whole(3, 6), draw.whole(2, 4) / 2, draw.whole(8, 14)]]

    mean, sd = np.array(draw.given("birds", [[40, 18, 200], [6, 1.5, 12]], vary))
    thirds = np.array(draw.given("thirds", [2, -1, 2], lambda: draw.shuffled(draw.pick([[2, -1, 2], [2, 1, -2]]))))
    score = draw.given("bird_score", -1.5, lambda: draw.pick([-1.5, -3, 1.5, 3]))
    draw.show(bird_means=" | ".join(map(tex, mean)), bird_sds=" | ".join(map(tex, sd)))
    draw.show(bird_loadings=" | ".join(f"${each}/3$" for each in thirds))
    z = score * thirds / 3

    bird = Numbers("rebuilt_bird", z * sd + mean, "measurements", see=RECONSTRUCTION, within=0.02, ban=READY_MADE)
    bird.mistake("mean_not_added", z * sd, "These are the bird's distances from the means. Add the means back.")
    bird.mistake(
        "scaling_not_undone",
        z + mean,
        "You added standardised values to the means. Multiply them by the standard deviations first.",
    )
    bird.mistake("still_standardised", z, "These are standardised values. Undo the scaling, and then the centring.")
    bird.mistake(
        "mean_before_scale",
        (z + mean) * sd,
        "You added the means before multiplying by the standard deviations. Undo the last step first.",
    )
    bird.mistake(
        "sign_dropped",
        mean - z * sd,
        "You went the wrong way from the means. "
        "A positive score goes along the loading vector, a negative one against.",
    )
    bird.mistake(
        "loading_sign_dropped",
        score * abs(thirds) / 3 * sd + mean,
        "One loading is negative, so that measurement moves the opposite way to the other two.",
    )
    bird.mistake(
        "divided_by_sd", z / sd + mean, "You divided by the standard deviations. To undo the scaling, multiply by them."
    )
    bird.mistake(
        "times_variance", z * sd**2 + mean, "You multiplied by the variances. The scaling used standard deviations."
    )
    bird.mistake(
        "loadings_left_out",
        score * sd + mean,
        "You left out the loadings. Each says how much of the score goes to its variable.",
    )
    bird.rare_mistake(
        "score_left_out",
        thirds / 3 * sd + mean,
        "This is the bird with a score of 1. Multiply the loadings by its own score.",
    )
    bird.rare_mistake(
        "thirds_left_out",
        score * thirds * sd + mean,
        "Your bird lies three times too far from the means. The loadings are thirds.",
    )
    bird.rare_mistake(
        "divided_by_loadings",
        score / (thirds / 3) * sd + mean,
        "You divided the score by the loadings. To rebuild a row, multiply by them.",
    )
    bird.rare_mistake("mean_subtracted", z * sd - mean, "You subtracted the means. To undo the centring, add them.")
    bird.worked(
        "The score times the loadings is the bird in standardised units: "
        rf"${factor(score)} \cdot {tex(thirds)} / 3 = {tex(z)}$.",
        f"Multiply each by its standard deviation: ${tex(z * sd)}$ mm from the means.",
        f"Add the means: ${tex(bird.right)}$.",
    )
    return [bird]
