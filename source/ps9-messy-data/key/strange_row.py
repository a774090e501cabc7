from helpers.questions import Numbers, tex

from .sections import DISTANCES, MAP
from .shared import as_entered

on_the_map = as_entered.distances(1)
strange = on_the_map["Q"].idxmax()

strange_row = Numbers("strange_row", strange, "row's label", see=MAP)
strange_row.mistake(
    "largest_t2",
    on_the_map["T2"].idxmax(),
    "This row has the largest T² and the most extreme score on PC1: it lies far along the model. The "
    "distance from the model is Q.",
    DISTANCES,
)
strange_row.mistake(
    "counted_from_one",
    strange + 1,
    "This is the row after the right one. Give the label that `people.index` shows, which starts at 0.",
)
strange_row.mistake("smallest_q", on_the_map["Q"].idxmin(), "This row has the smallest Q: it fits the model best.")
strange_row.rare_mistake(
    "smallest_t2",
    on_the_map["T2"].idxmin(),
    "This row has the smallest T²: its score is nearest to the centre. Look for the largest Q.",
)
strange_row.rare_mistake(
    "other_end_of_pc1",
    as_entered.x["PC1"].mul(as_entered.x["PC1"][on_the_map["T2"].idxmax()]).idxmin(),
    "This row lies at one end of PC1, far along the model. The distance from the model is Q.",
    DISTANCES,
)
strange_row.worked(
    "A row that breaks the pattern lies far from PC1, so it has a large Q.",
    f"Row {strange} has a Q of {tex(on_the_map['Q'].max(), 0)}, "
    f"where the next has {tex(on_the_map['Q'].nlargest(2).min(), 0)}. Its T² is ordinary.",
)
