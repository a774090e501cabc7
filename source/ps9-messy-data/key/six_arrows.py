"""Read a correlation off the correlation circle, where the arrows are long enough for that."""

import numpy as np

from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import CIRCLE

NAMES = ["clay", "sand", "lime", "iron", "humus", "salt"]


@problem
def six_arrows(draw: Draw) -> list[Question]:
    def vary() -> list[int]:
        short = draw.whole(40, 60) + draw.pick([0, 85])
        return [0, draw.whole(158, 168), draw.whole(-24, -14), draw.whole(84, 96), short, short + 180]

    angles = np.radians(draw.given("soil_angles", [0, 163, -20, 92, 50, 230], vary))
    lengths = np.array([*(draw.whole(96, 99) for _ in range(4)), draw.whole(36, 48), draw.whole(36, 48)]) / 100
    tips = lengths[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    axes = np.linalg.svd(tips)[2].T  # Turn the arrows so that PC1 and PC2 are their principal axes.
    tips = (tips @ axes * np.sign(axes[0] + axes[1] / 100) * [draw.sign(), draw.sign()]).round(2)
    names = draw.shuffled(NAMES)
    arrows = {name: tips[names.index(name)] for name in sorted(NAMES)}
    draw.figure(
        "soil_circle",
        "circle",
        correlations=arrows,
        shares=(100 * (tips**2).mean(axis=0) + 1e-6).round(1),
        alt="Correlation circle of PC1 and PC2. The arrows end at: "
        f"{'; '.join(f'{name} {tex(tip)}' for name, tip in arrows.items())}.",
    )
    choice = Choice(
        "surely_opposed",
        "a",
        see=CIRCLE,
        wrong={
            "b": "These arrows point opposite ways, but they are short. Most of both variables lies outside this "
            "plane, so their correlation could have either sign.",
            "c": "These long arrows are nearly at a right angle, so the two variables are nearly uncorrelated.",
            "d": "These long arrows point nearly the same way, so the two variables are positively correlated.",
        },
    )
    hidden = np.sqrt(1 - (tips**2).sum(axis=1))
    highest = tips @ tips.T + np.outer(hidden, hidden)
    choice.margin("how far the long pair's correlation must be below 0", -highest[0, 1], 0.75)
    choice.margin("how far the short pair's correlation can be above 0", highest[4, 5], 0.3)
    pairs = {"a": (0, 1), "b": (4, 5), "c": (0, 3), "d": (0, 2)}
    draw.options(choice, **{old: " and ".join(sorted(names[at] for at in pair)) for old, pair in pairs.items()})
    choice.worked(
        "An angle shows a correlation only if both arrows nearly reach the outer circle.",
        f"Those of {names[0]} and {names[1]} do, and they point nearly opposite ways. Whatever the other components "
        f"hold, their correlation is about ${tex(highest[0, 1], 2)}$ or lower: **{choice.right}**.",
    )
    return [choice]
