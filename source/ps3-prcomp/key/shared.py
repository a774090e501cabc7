"""What several questions of this set use."""

from numpy import ndarray
from numpy.random import Generator

from helpers.questions import table


def tables_to_translate(rng: Generator) -> dict[str, tuple[ndarray, int]]:
    return {
        "all 4 components of 20 rows": (table(rng, 20, 4), 4),
        "2 components of 5 variables": (table(rng, 12, 5), 2),
        "3 components of a table with more columns than rows": (table(rng, 6, 9), 3),
    }
