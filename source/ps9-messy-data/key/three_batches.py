"""Tell the kinds of outlier apart in an outlier map."""

from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import MAP

LIMITS = [5.7, 3]
_chance = Draw("the same for everybody")
ORDINARY = {str(row): [_chance.whole(4, 22) ** 2 // 10 / 10, _chance.whole(2, 26) / 10] for row in range(37)}
HINTS = {
    "along": "This batch has a large T² and an ordinary Q. It lies far out in the score plot, but keeps the pattern.",
    "away": "This batch has a large Q and an ordinary T². It breaks the pattern, but in the score plot it looks usual.",
    "both": "This batch is beyond both limits. It lies far out in the score plot, and it also breaks the pattern.",
}
ASKED = {
    "away": "breaks the pattern of the others, yet would look ordinary in the score plot",
    "along": "would stand out in the score plot, yet follows the pattern of the others",
}


@problem
def three_batches(draw: Draw) -> list[Question]:
    def vary() -> list[list[float]]:
        ranges = [((75, 110), (5, 20)), ((5, 35), (45, 70)), ((80, 125), (55, 90))]
        return [[draw.whole(*each) / 10 for each in pair] for pair in ranges]

    places = dict(zip(HINTS, draw.given("batch_places", [[9.5, 1.2], [1.8, 5.6], [11, 7.4]], vary), strict=True))
    names = dict(zip(HINTS, draw.shuffled(["batch 12", "batch 25", "batch 31"]), strict=True))
    asked = draw.pick(ASKED)
    named = dict(sorted((names[kind], places[kind]) for kind in HINTS))
    draw.show(batch_kind=ASKED[asked])
    draw.figure(
        "batch_map",
        "outliers",
        distances=ORDINARY | named,
        limits=LIMITS,
        k=2,
        alt=f"Outlier map, with T² across and Q up. The limits are {LIMITS[0]} for T² and {LIMITS[1]} for Q. Three "
        f"points are named: {'; '.join(f'{name} at {tex(place)}' for name, place in named.items())}. The other 37 lie "
        "within both limits.",
    )
    letters = dict(zip(HINTS, "abc", strict=True))
    wrong = {letters[kind]: hint for kind, hint in HINTS.items() if kind != asked}
    choice = Choice("kind_of_outlier", letters[asked], see=MAP, wrong=wrong)
    gaps = [abs(value / limit - 1) for place in places.values() for value, limit in zip(place, LIMITS, strict=True)]
    choice.margin("a named point's distance from a limit, as a share of it", min(gaps), 0.25)
    draw.options(choice, **{letters[kind]: names[kind].capitalize() for kind in HINTS})
    choice.worked(
        "T² is the distance within the score plot, and Q is the distance from its plane: from the pattern.",
        f"{names[asked].capitalize()} has T² = {tex(places[asked][0])} and Q = {tex(places[asked][1])}, and so is "
        f"beyond the limit of {'Q' if asked == 'away' else 'T²'} only: **{choice.right}**.",
    )
    return [choice]
