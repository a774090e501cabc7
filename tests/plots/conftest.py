import warnings

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

from helpers import datasets, prcomp
from helpers.plots import use_style


@pytest.fixture(autouse=True)
def styled_and_silent():
    plt.switch_backend("Agg")
    plt.close("all")  # Tests in other folders may leave figures open.
    with mpl.rc_context(), warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)
        warnings.simplefilter("error", RuntimeWarning)
        use_style()
        yield
    plt.close("all")


@pytest.fixture(scope="session")
def bodyfat():
    return datasets.load_bodyfat(short_names=True)


@pytest.fixture(scope="session")
def iris():
    return datasets.load_iris()


@pytest.fixture(scope="session")
def gasoline():
    return datasets.load_gasoline()


@pytest.fixture(scope="session")
def arrests_pca():
    return prcomp(datasets.load_usarrests(), scale=True)


@pytest.fixture(scope="session")
def iris_pca(iris):
    return prcomp(iris.drop(columns="Species"), scale=True)


@pytest.fixture(scope="session")
def spectra_pca(gasoline):
    return prcomp(gasoline.drop(columns="octane"))
