"""Seeded data matrices of the kinds that break careless code."""

import numpy as np


def table(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Correlated columns with different means and spreads."""
    mixed = rng.normal(size=(rows, columns)) @ rng.normal(size=(columns, columns))
    return mixed * rng.uniform(0.5, 2, columns) + rng.uniform(2, 12, columns)


def uncorrelated(rng: np.random.Generator, rows: int, variances: list[float]) -> np.ndarray:
    """Scores, which are centred, with exactly these variances."""
    noise = rng.normal(size=(rows, len(variances)))
    return np.linalg.qr(noise - noise.mean(axis=0))[0] * np.sqrt(np.array(variances) * (rows - 1))


def with_variances(rng: np.random.Generator, rows: int, variances: list[float]) -> np.ndarray:
    """Data whose principal components have exactly these variances."""
    scores = uncorrelated(rng, rows, variances)
    rotation = np.linalg.qr(rng.normal(size=(len(variances),) * 2))[0]
    return scores @ rotation.T + rng.uniform(2, 12, len(variances))


def tables(rng: np.random.Generator) -> dict[str, np.ndarray]:
    """One matrix of each kind, under the phrase that a failed check uses for it."""
    return {
        "a table of 20 rows and 4 columns": table(rng, 20, 4),
        "a tall table of 300 rows": table(rng, 300, 3),
        "a table with more columns than rows": table(rng, 6, 9),
        "a table in which two components have the same variance": with_variances(rng, 25, [7, 3, 3, 1]),
        "a table whose columns are on very different scales": table(rng, 30, 3) * [100, 1, 0.1],
        "a table of whole numbers": np.round(table(rng, 12, 3) * 3).astype(int),
    }
