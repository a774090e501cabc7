"""A table that was read with the wrong settings is refused, with the cause."""

import io

import pandas as pd
import pytest

from helpers import lm, prcomp, scoreplot

FILE = "y;x;soil\n1,5;2,25;2\n2,5;3;0\n3,1;7,5;1\n4,2;8,5;0\n"


@pytest.mark.parametrize("fit", [prcomp, lambda table: lm("y ~ .", table)])
def test_decimal_commas_are_named(fit):
    with pytest.raises(ValueError, match='decimal=","'):
        fit(pd.read_csv(io.StringIO(FILE), sep=";"))


def test_a_predictor_with_decimal_commas_does_not_become_dummies():
    with pytest.raises(ValueError, match='decimal=","'):
        lm("soil ~ x", pd.read_csv(io.StringIO(FILE), sep=";"))


def test_groups_that_are_also_the_row_names_colour_their_own_rows():
    table = pd.read_csv(io.StringIO(FILE), sep=";", decimal=",")
    fit = prcomp(table.set_index("soil"))
    drawn = {points.get_label(): points.get_offsets() for points in scoreplot(fit, groups=table["soil"]).collections}
    for soil in (0, 1, 2):
        assert drawn[str(soil)].data == pytest.approx(fit.x.to_numpy()[table["soil"] == soil])
