import subprocess
import sys

import matplotlib.pyplot as plt
import pytest

from helpers import plots

IMPORTS = """
import sys
import helpers.datasets, helpers.plots
assert not {"matplotlib", "sklearn", "statsmodels"} & set(sys.modules)
import matplotlib
before = dict(matplotlib.rcParams.copy().items())
from helpers.plots import biplot, coefplot, cvplot, loadingplot, pairs, scoreplot, screeplot
assert dict(matplotlib.rcParams.copy().items()) == before
"""


@pytest.mark.slow
def test_importing_is_light_and_changes_no_setting():
    result = subprocess.run([sys.executable, "-c", IMPORTS], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr


def test_the_style_gives_plain_matplotlib_the_palette():
    plt.rcdefaults()
    plots.use_style()
    figure, ax = plt.subplots()
    assert tuple(ax.plot([0, 1])[0].get_color() for _ in plots.PALETTE) == plots.PALETTE
    assert figure.get_constrained_layout()
