"""The tables that the tests of helpers.stats share."""

from pathlib import Path

import numpy as np
import pandas as pd

from helpers import datasets

DATA = Path(__file__).parent / "data"
RESPONSES = {"bodyfat": "bodyfat", "mtcars": "mpg", "longley": "Employed", "gasoline": "octane"}


def read(name):
    if name in ("bodyfat", "gasoline"):
        return getattr(datasets, f"load_{name}")()
    return pd.read_csv(DATA / f"{name}.csv")


def split(name):
    data, response = read(name), RESPONSES.get(name, "y")
    return data.drop(columns=response), data[response]


def simulated(n, p, seed=0):
    """Correlated predictors x0, x1, ... in unlike units, and a response y."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    y = x[:, :3].sum(axis=1) + rng.normal(size=n)
    return pd.DataFrame(x * rng.lognormal(size=p) + rng.normal(size=p)).add_prefix("x").assign(y=y)
