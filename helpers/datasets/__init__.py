"""The course's data sets. All load offline, and each call returns a fresh data frame."""

from helpers.datasets.clouds import cloud
from helpers.datasets.loaders import (
    WAVELENGTHS,
    describe,
    load_airquality,
    load_bodyfat,
    load_davis,
    load_decathlon,
    load_digits,
    load_gasoline,
    load_iris,
    load_longley,
    load_octane,
    load_un98,
    load_usarrests,
)

__all__ = [
    "WAVELENGTHS",
    "cloud",
    "describe",
    "load_airquality",
    "load_bodyfat",
    "load_davis",
    "load_decathlon",
    "load_digits",
    "load_gasoline",
    "load_iris",
    "load_longley",
    "load_octane",
    "load_un98",
    "load_usarrests",
]
