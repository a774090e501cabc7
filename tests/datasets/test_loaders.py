import numpy as np
import pandas as pd
import pytest

from helpers import datasets
from helpers.datasets.loaders import LOADERS

SHAPES = {
    "airquality": (153, 6),
    "bodyfat": (20, 4),
    "davis": (200, 5),
    "decathlon": (41, 13),
    "digits": (1797, 65),
    "gasoline": (60, 402),
    "iris": (150, 5),
    "longley": (16, 7),
    "octane": (39, 227),
    "un98": (207, 13),
    "usarrests": (50, 4),
}
GAPS_IN_R = {"airquality": 44, "davis": 34, "un98": 551}


@pytest.mark.parametrize("name", LOADERS)
def test_each_call_gives_a_fresh_frame_with_only_its_own_gaps(name):
    load = getattr(datasets, f"load_{name}")
    spoiled = load()
    first = spoiled.iloc[0, 1]
    spoiled.iloc[0, 1] = -99
    fresh = load()
    assert fresh.iloc[0, 1] == first
    assert fresh.shape == SHAPES[name]
    assert fresh.isna().sum().sum() == GAPS_IN_R.get(name, 0)


@pytest.mark.parametrize("name", LOADERS)
def test_description_names_the_columns_and_gives_credit(name):
    text, columns = datasets.describe(name), LOADERS[name]().columns
    assert "Credit:" in text
    assert all(column in text for column in (columns if len(columns) < 10 else columns[[0, -1]]))
    assert repr(text) == str(text)


def test_describe_ignores_case_and_spaces():
    assert datasets.describe("Body fat") == datasets.describe("bodyfat")


def test_describe_says_what_it_accepts():
    with pytest.raises(ValueError, match="Choose from airquality, bodyfat"):
        datasets.describe("wine")
    with pytest.raises(TypeError, match="name in quotes"):
        datasets.describe(datasets.load_bodyfat())


def test_bodyfat_gives_the_textbook_regression_under_either_set_of_names():
    long, short = datasets.load_bodyfat(), datasets.load_bodyfat(short_names=True)
    assert list(short) == ["triceps", "thigh", "midarm", "bodyfat"]
    np.testing.assert_array_equal(long, short)
    coefficients = np.linalg.lstsq(np.c_[np.ones(20), long.iloc[:, :3]], long["bodyfat"])[0]
    np.testing.assert_allclose(coefficients, [117.085, 4.334, -2.857, -2.186], atol=5e-4)


@pytest.mark.parametrize(
    ("name", "sums_in_r"),
    [
        ("iris", {"Sepal.Length": 876.5, "Sepal.Width": 458.6, "Petal.Length": 563.7, "Petal.Width": 179.9}),
        ("usarrests", {"Murder": 389.4, "Assault": 8538, "UrbanPop": 3277, "Rape": 1061.6}),
        (
            "longley",
            {
                "GNP.deflator": 1626.9,
                "GNP": 6203.175,
                "Unemployed": 5109.3,
                "Armed.Forces": 4170.7,
                "Population": 1878.784,
                "Year": 31272,
                "Employed": 1045.072,
            },
        ),
    ],
)
def test_names_and_units_are_those_of_r(name, sums_in_r):
    pd.testing.assert_series_equal(LOADERS[name]().sum(numeric_only=True), pd.Series(sums_in_r), rtol=1e-12)


def test_states_and_species_are_named():
    assert datasets.load_usarrests().loc["Vermont"].tolist() == [2.2, 48, 32, 11.2]
    assert datasets.load_iris()["Species"].iloc[[0, 50, 100]].tolist() == ["setosa", "versicolor", "virginica"]


def test_gasoline_has_a_column_for_each_wavelength():
    gasoline = datasets.load_gasoline()
    assert list(gasoline) == ["octane", *(f"nm{wavelength}" for wavelength in datasets.WAVELENGTHS)]
    assert gasoline.loc[0, ["octane", "nm900"]].tolist() == [85.3, -0.050193]


def test_digits_have_three_blank_pixels():
    digits = datasets.load_digits()
    assert (digits.max() == 0).sum() == 3
    assert set(digits["digit"]) == set(range(10))
