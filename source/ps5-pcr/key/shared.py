"""What several questions of this set use."""

from typing import Any

from numpy.random import Generator

from helpers.questions import table, tables


def regressions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    """Each kind of table, with a response and a k. None has tied components: `eig` would leave those correlated."""
    cases = {}
    kinds = [(kind, X) for kind, X in tables(rng).items() if "same variance" not in kind]
    # `eig` returns the components of this one out of order.
    kinds.insert(1, ("a table of nearly uncorrelated columns", rng.normal(10, [4, 3, 6, 5, 8, 7], (200, 6))))
    for (kind, X), k in zip(kinds, [2, 3, 1, 4, 2, 2], strict=True):
        y = (X / X.std(axis=0)) @ rng.normal(size=X.shape[1]) + rng.normal(30, 1, len(X))
        cases[f"{kind}, with k = {k}"] = (X, (10 * y).astype(int) if X.dtype.kind == "i" else y, k)
    return cases | {"a table of 3 columns, with k = 3": (table(rng, 15, 3), rng.normal(5, 2, 15), 3)}
