"""Seeded data matrices of the kinds that break careless code."""

import numpy as np


def table(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Draw a table of correlated columns with different means and spreads, to two decimals.

    >>> table(np.random.default_rng(0), rows=20, columns=4).shape
    (20, 4)
    """
    mixed = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))
    return (mixed * rng.uniform(0.5, 2, columns) + rng.uniform(2, 12, columns)).round(2)


def uncorrelated(rng: np.random.Generator, rows: int, variances: list[float]) -> np.ndarray:
    """Draw centred, uncorrelated columns that have exactly these variances.

    >>> np.cov(uncorrelated(np.random.default_rng(0), rows=10, variances=[4, 1]).T).round(9) + 0
    array([[4., 0.], [0., 1.]])
    """
    noise = rng.normal(size=(rows, len(variances)))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(np.array(variances) * (rows - 1))


def with_a_tie(rng: np.random.Generator) -> np.ndarray:
    """Draw 24 rows of 4 columns whose PC2 and PC3 have exactly the same variance, also when stored as text."""
    a, b, c, d = (uncorrelated(rng, 6, [7, 3, 3, 1]) + rng.normal(0, 0.2, (6, 4))).round(1).T
    quarter_turns = [(b, c), (-c, b), (-b, -c), (c, -b)]
    scores = np.vstack([np.column_stack([a, *pair, d]) for pair in quarter_turns])
    normal = rng.permutation([1, 2, 2, 4])  # Its length is 5, so the reflection has two decimals.
    reflection = rng.permutation(np.eye(4) - 2 * np.outer(normal, normal) / 25)
    return (rng.permutation(scores) @ reflection + rng.uniform(2, 12, 4).round(1)).round(3)


def tables(rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Draw one table of each kind that breaks careless code, under the phrase that a failed check uses for it.

    >>> tables(np.random.default_rng(0))["a table with more columns than rows"].shape
    (6, 9)
    """
    return {
        "a table of 20 rows and 4 columns": table(rng, 20, 4),
        "a tall table of 60 rows": table(rng, 60, 3),
        "a table with more columns than rows": table(rng, 6, 9),
        "a table in which two components have the same variance": with_a_tie(rng),
        "a table whose columns are on very different scales": table(rng, 30, 3) * [100, 1, 0.1],
        "a table of whole numbers": np.round(table(rng, 12, 3) * 3).astype(int),
    }
