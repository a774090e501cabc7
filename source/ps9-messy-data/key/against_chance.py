import numpy as np
import pandas as pd

from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import PARALLEL


@problem
def against_chance(draw: Draw) -> list[Question]:
    limits = np.array([1.9, 1.6, 1.4, 1.25, 1.15, 1.0, 0.9])

    def vary() -> list[float]:
        """Some pass, one fails, and one more passes after it."""
        count = draw.whole(1, 3)
        margins = [draw.whole(8, 25) * (count - place) ** 2 for place in range(count)] + [
            -draw.whole(3, 6),
            draw.whole(2, 4),
        ]
        margins[0] += draw.whole(40, 90)
        margins += [-draw.whole(4, 9) - 12 * place for place in range(len(limits) - len(margins))]
        return list(np.round(limits + np.array(margins) / 100, 2))

    seen = np.array(draw.given("observed", [3.12, 1.83, 1.35, 1.28, 1.07, 0.82, 0.61], vary))
    count = int(np.argmin(seen > limits))
    draw.require((np.diff(seen) < 0).all())
    columns = [f"PC{number}" for number in range(1, len(seen) + 1)]
    draw.show(chance_table=tex(pd.DataFrame([seen, limits], ["variance", "limit"], columns), 2))
    kept = Numbers("beyond_chance", count, "number of components", see=PARALLEL)
    kept.mistake(
        "past_the_first_failure",
        count + 1,
        "One too many. This count takes in the first component that fails, or a later one that passes. Stop "
        "before the first that is below its limit, whatever comes after it.",
    )
    kept.mistake(
        "up_to_the_last_pass",
        count + 2,
        "This count reaches to the last component that passes. Stop before the first that fails.",
    )
    kept.mistake(
        "kaiser",
        np.sum(seen > 1),
        "This is the count that Kaiser's rule gives: so many variances are above 1. Here each has its own "
        "limit, which stands under it.",
    )
    kept.worked(
        f"Go from PC1 on. PC{count + 1} is the first below its limit: "
        f"{tex(seen[count], 2)} against {tex(limits[count], 2)}.",
        f"Stop there, and keep {count}. PC{count + 2} passes, but it is smaller than a component that chance explains.",
    )
    return [kept]
