"""The tables that the tests of helpers.stats share."""

from pathlib import Path

import numpy as np
import pandas as pd

from helpers import datasets

DATA = Path(__file__).parent / "data"
RESPONSES = {"bodyfat": "bodyfat", "mtcars": "mpg", "longley": "Employed", "gasoline": "octane"}


def read(name):
    if name == "cars":
        return cars_of_all_kinds()
    if name in ("bodyfat", "gasoline"):
        return getattr(datasets, f"load_{name}")()
    return pd.read_csv(DATA / f"{name}.csv")


def cars_of_all_kinds():
    """mtcars with a logical column, an ordered factor, a factor with its own order of levels, weights and gaps."""
    cars = read("mtcars")
    cars = cars.assign(
        heavy=cars.wt > 3.3,
        gears=pd.Categorical(cars.gear, [5, 3, 4], ordered=True).rename_categories(["five", "three", "four"]),
        box=pd.Categorical(cars.am, [1, 0]).rename_categories(["manual", "automatic"]),
        w=cars.carb / 2,
    )
    cars.loc[[3, 8], "w"] = 0, np.nan
    cars.loc[[1, 19], "drat"] = np.nan
    return cars


def split(name):
    data, response = read(name), RESPONSES.get(name, "y")
    return data.drop(columns=response), data[response]


def simulated(n, p, seed=0):
    """Correlated predictors x0, x1, ... in unlike units, and a response y."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    y = x[:, :3].sum(axis=1) + rng.normal(size=n)
    return pd.DataFrame(x * rng.lognormal(size=p) + rng.normal(size=p)).add_prefix("x").assign(y=y)
