"""The real data sets. A loader's docstring is its data set's description and credit."""

import inspect
import re
from pathlib import Path

import numpy as np
import pandas as pd

DATA = Path(__file__).parent / "data"

# In nanometres: one for each column of the gasoline spectra.
WAVELENGTHS = np.arange(900, 1701, 2)
WAVELENGTHS.flags.writeable = False


def load_bodyfat(short_names: bool = False) -> pd.DataFrame:
    """Load body fat and three body measurements of 20 healthy women aged 25 to 34.

    triceps.skinfold.thickness   thickness of a fold of skin over the triceps (mm)
    thigh.circumference          distance round the thigh (cm)
    midarm.circumference         distance round the middle of the upper arm (cm)
    bodyfat                      body fat (per cent), found by weighing under water

    With short_names=True the columns are triceps, thigh, midarm and bodyfat.

    Credit: Neter, Kutner, Nachtsheim and Wasserman, Applied Linear Statistical Models.

    Args:
        short_names: Call the three measurements triceps, thigh and midarm.

    Returns:
        A new data frame.

    >>> load_bodyfat().shape
    (20, 4)
    """
    bodyfat = pd.read_csv(DATA / "bodyfat.csv")
    return bodyfat.rename(columns=lambda name: name.split(".")[0]) if short_names else bodyfat


def load_iris() -> pd.DataFrame:
    """Load four measurements of 150 iris flowers, 50 from each of three species.

    Sepal.Length, Sepal.Width    size of a sepal (cm)
    Petal.Length, Petal.Width    size of a petal (cm)
    Species                      setosa, versicolor or virginica

    Credit: measured by Anderson (1935) and published by Fisher (1936); scikit-learn's copy, with R's names.

    Returns:
        A new data frame.

    >>> load_iris().shape
    (150, 5)
    """
    from sklearn import datasets

    source = datasets.load_iris()
    iris = pd.DataFrame(source.data, columns=["Sepal.Length", "Sepal.Width", "Petal.Length", "Petal.Width"])
    return iris.assign(Species=pd.Categorical.from_codes(source.target, source.target_names.tolist()))


def load_usarrests() -> pd.DataFrame:
    """Load arrests for violent crimes in the 50 US states in 1973. The states' names are the index.

    Murder, Assault, Rape        arrests per 100,000 residents
    UrbanPop                     residents who live in urban areas (per cent)

    Credit: McNeil (1977), Interactive Data Analysis, through R's datasets package.
    Licence: that package's, the GNU GPL, version 2 or 3.

    Returns:
        A new data frame.

    >>> load_usarrests().shape
    (50, 4)
    """
    return pd.read_csv(DATA / "usarrests.csv", index_col="State")


def load_longley() -> pd.DataFrame:
    """Load the US economy in the 16 years from 1947 to 1962: a classic case of collinearity.

    GNP.deflator                 price index (1954 = 100)
    GNP                          gross national product (billions of dollars)
    Unemployed                   people out of work (tens of thousands)
    Armed.Forces                 people in the armed forces (tens of thousands)
    Population                   people aged 14 or over and not in institutions (millions)
    Year                         the year
    Employed                     people in work (millions), the usual response

    Credit: Longley (1967); statsmodels' copy, with R's names and units.

    Returns:
        A new data frame.

    >>> load_longley().shape
    (16, 7)
    """
    from statsmodels.datasets import longley

    source = longley.load_pandas().data
    return pd.DataFrame(
        {
            "GNP.deflator": source["GNPDEFL"],
            "GNP": source["GNP"] / 1000,
            "Unemployed": source["UNEMP"] / 10,
            "Armed.Forces": source["ARMED"] / 10,
            "Population": source["POP"] / 1000,
            "Year": source["YEAR"].astype("int64"),
            "Employed": source["TOTEMP"] / 1000,
        }
    )


def load_digits() -> pd.DataFrame:
    """Load 1,797 handwritten digits, each a picture of 8 by 8 pixels.

    pixel_0_0 … pixel_7_7        ink in the pixel at (row, column), from 0 (none) to 16 (full)
    digit                        the digit that was written, 0 to 9

    The pixels run row by row, so reshape(8, 8) turns 64 of them back into a picture.
    Three pixels are blank in every picture, so these data cannot be standardised as they are.

    Credit: Alpaydin and Kaynak (1998), Optical Recognition of Handwritten Digits, UCI Machine Learning
    Repository; scikit-learn's copy.

    Returns:
        A new data frame.

    >>> load_digits().shape
    (1797, 65)
    """
    from sklearn import datasets

    return datasets.load_digits(as_frame=True).frame.rename(columns={"target": "digit"})


def load_gasoline() -> pd.DataFrame:
    """Load octane numbers and near-infrared spectra of 60 samples of gasoline.

    octane                       the octane number
    nm900, nm902 … nm1700        absorbance, log(1 / reflectance), at 401 wavelengths

    WAVELENGTHS holds the 401 wavelengths as numbers, in nanometres.

    Credit: Kalivas (1997), through R's pls package.
    Licence: that package's, the GNU GPL, version 2.

    Returns:
        A new data frame.

    >>> load_gasoline().shape
    (60, 402)
    """
    return pd.read_csv(DATA / "gasoline.csv").copy()  # In one block: pandas warns when adding to 402 separate ones.


def load_octane() -> pd.DataFrame:
    """Load near-infrared spectra of 39 samples of gasoline. The index numbers them from 1, as the literature does.

    octane                       the octane number
    nm1102, nm1104 … nm1552      absorbance at 226 wavelengths

    Samples 25, 26 and 36 to 39 contain added alcohol. These are not the samples of load_gasoline.

    Credit: Esbensen, Schönkopf and Midtgaard (1994), Multivariate Analysis in Practice, through R's rrcov package.
    Licence: that package's, the GNU GPL, version 3 or later.

    Returns:
        A new data frame.

    >>> load_octane().shape
    (39, 227)
    """
    return pd.read_csv(DATA / "octane.csv", index_col="sample").copy()


def load_airquality() -> pd.DataFrame:
    """Load the air of New York on the 153 days from 1 May to 30 September 1973. Some readings are missing.

    Ozone                        mean ozone from 13:00 to 15:00 (parts per billion)
    Solar.R                      solar radiation from 08:00 to 12:00 (langleys)
    Wind                         mean wind speed at 07:00 and 10:00 (miles per hour)
    Temp                         highest temperature of the day (degrees Fahrenheit)
    Month, Day                   the date

    Credit: New York State Department of Conservation and the National Weather Service, in Chambers, Cleveland,
    Kleiner and Tukey (1983), Graphical Methods for Data Analysis; through R's datasets package.
    Licence: that package's, the GNU GPL, version 2 or 3.

    Returns:
        A new data frame.

    >>> load_airquality().shape
    (153, 6)
    """
    return pd.read_csv(DATA / "airquality.csv")


def load_decathlon() -> pd.DataFrame:
    """Load 41 decathlons at two meetings in 2004. The athletes' names are the index, in capitals for the Decastar.

    100m, 400m, 110m.hurdle, 1500m       times (seconds): lower is better
    Long.jump, High.jump, Pole.vault     jumps (metres)
    Shot.put, Discus, Javeline           throws (metres)
    Rank, Points                         the result
    Competition                          Decastar or OlympicG

    Nine athletes took part in both, and have two rows.

    Credit: Agrocampus Rennes, through R's FactoMineR package.
    Licence: that package's, the GNU GPL, version 2 or later.

    Returns:
        A new data frame.

    >>> load_decathlon().shape
    (41, 13)
    """
    return pd.read_csv(DATA / "decathlon.csv", index_col="Athlete")


def load_davis() -> pd.DataFrame:
    """Load the weights and heights of 200 people who exercise regularly, as first entered. Some reports are missing.

    sex                          F or M
    weight, height               as measured (kg, cm)
    repwt, repht                 as the person reported them (kg, cm)

    Credit: Davis (1990), Appetite 15, through R's carData package.
    Licence: that package's, the GNU GPL, version 2 or later.

    Returns:
        A new data frame.

    >>> load_davis().shape
    (200, 5)
    """
    return pd.read_csv(DATA / "davis.csv")


def load_un98() -> pd.DataFrame:
    """Load social indicators of 207 countries and territories, from about 1998. Many values are missing.

    The names are the index, with dots for spaces: New.Zealand.

    region                                        Africa, America, Asia, Europe or Oceania
    tfr                                           children per woman
    contraception                                 married women who use any method (per cent)
    educationMale, educationFemale                mean years of education
    lifeMale, lifeFemale                          life expectancy at birth (years)
    infantMortality                               infant deaths per 1,000 live births
    GDPperCapita                                  gross domestic product per person (US dollars)
    economicActivityMale, economicActivityFemale  people who are economically active (per cent)
    illiteracyMale, illiteracyFemale              people aged 15 or over who are illiterate (per cent)

    Credit: United Nations Statistics Division (1998), through R's carData package.
    Licence: that package's, the GNU GPL, version 2 or later.

    Returns:
        A new data frame.

    >>> load_un98().shape
    (207, 13)
    """
    return pd.read_csv(DATA / "un98.csv", index_col="country")


LOADERS = {name.removeprefix("load_"): value for name, value in sorted(globals().items()) if name.startswith("load_")}


class Description(str):
    """Text that a notebook shows line by line, without quotes."""

    def __repr__(self) -> str:
        return str(self)


def describe(name: str) -> str:
    """Describe a data set: its rows, its columns and their units, and whom to credit.

    Args:
        name: The name of its loader without `load_`, such as "bodyfat".

    Returns:
        The description, as text.

    >>> describe("iris").splitlines()[0]
    'Four measurements of 150 iris flowers, 50 from each of three species.'
    """
    if not isinstance(name, str):
        raise TypeError(f'describe takes a name in quotes, such as "bodyfat", not a {type(name).__name__}.')
    loader = LOADERS.get(name.lower().replace(" ", "").removeprefix("load_"))
    if loader is None:
        raise ValueError(f"There is no data set called {name!r}. Choose from {', '.join(LOADERS)}.")
    text = re.split(r"\n\n(?:Args|Returns):", inspect.getdoc(loader) or "")[0].removeprefix("Load ")
    return Description(text[:1].upper() + text[1:])
