from helpers.questions import Labels, listed, tex

from .sections import VIF
from .shared import factors, inflation, longley

# The headline in 4e is about this predictor, so everybody finds it in the same data.
worst_predictor = Labels("worst_predictor", str(factors.idxmax()), "predictor", see=VIF, among=longley.columns)
worst_predictor.mistake(
    "smallest", str(factors.idxmin()), "This one has the smallest VIF, so it overlaps least with the others."
)
worst_predictor.mistake(
    "with_response",
    longley.columns[inflation(longley.to_numpy()).argmax()],
    "This one overlaps much with the others, but a guess or a single correlation cannot rank them: "
    "compare the six VIFs. It comes first only if the response, `Employed`, is counted among the "
    "predictors.",
)
worst_predictor.mistake(
    "largest_p",
    "GNP.deflator",
    "This one has the largest p-value, but not the largest VIF. Only the VIFs say how well the other "
    "five explain a predictor.",
)
worst_predictor.mistake(
    "by_pairs",
    "Population",
    "This one lies close to a line with several others, but a pairs plot shows only two at a time. "
    "The VIFs measure each against all five others.",
)
worst_predictor.mistake("response", "Employed", "`Employed` is the response. Choose among the six predictors.")
worst_predictor.worked(
    "The more nearly a predictor is a linear combination of the others, the larger its VIF.",
    f"The VIFs are {listed(f'{tex(value, 0)} for `{name}`' for name, value in factors.items())}.",
    f"The largest is that of `{factors.idxmax()}`: the others explain "
    f"{tex(100 - 100 / factors.max(), 2)}% of its variance.",
)
