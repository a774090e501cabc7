"""What crosses between the two sides arrives as it left, and nothing else can be made to cross."""

import json
import random
from collections import namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from helpers.course.grading.findings import rebuilt_error
from helpers.course.sandbox import codec, wire

TABLE = pd.DataFrame({"a b": [1.5, np.nan], "n": pd.array([1, None], "Int64"), "t": ["x", "é"]}, index=["p", "q"])
VALUES = [
    *(None, True, 10**30, -0.0, float("inf"), "é", b"\0", ..., 1j, Fraction(1, 3), range(1, 9, 2), {1, 2}, pd.NA),
    {"a": [1, (2, 3)], (1, 2): frozenset()},
    namedtuple("Fit", "values vectors")(1, [2]),
    *(np.float32(1.5), np.bool_(True), np.str_("a"), np.array(2.0), np.empty((0, 3)), np.array(["ab", "c"])),
    *(np.arange(6).reshape(2, 3).T, np.array([1j]), np.eye(2).view(np.matrix), np.array([[1, "a"], [..., None]])),
    *(TABLE, TABLE.T, TABLE["a b"], TABLE.columns, TABLE.set_index(["n", "t"]).iloc[:1], TABLE[["t", "t"]]),
    pd.Series(["a", "b"], dtype="category"),
]


def across(value):
    return codec.decode(json.loads(json.dumps(codec.encode(value))))


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_arrives_as_it_left(value):
    arrived = across(value)
    assert (type(arrived).__name__, repr(arrived)) == (type(value).__name__, repr(value))


def test_an_array_keeps_its_layout_and_can_be_written_to():
    arrived = across(np.ones((2, 3), order="F"))
    assert arrived.flags.f_contiguous and arrived.flags.writeable


def test_any_other_object_arrives_without_its_behaviour():
    arrived = across(type("Sly", (), {"__eq__": lambda *_: True, "__array_interface__": {}})())
    assert type(arrived).__name__ == "Sly" and arrived != 1 and not hasattr(arrived, "__array_interface__")


@pytest.mark.parametrize(
    "tree",
    [
        ["array", "|O", [1], "C", "AAAAAAAAAAA="],
        ["array", "<f8", [10**9, 0], "C", ""],
        ["objects", [10**9, 0], []],
        ["range", 0, 10**12, 1],
        [
            "frame",
            [1] * 1000,
            ["index", ["array", "|i1", [3], "C", "AAAA"], None],
            ["index", ["objects", [0], []], None],
        ],
        json.loads('["list", [' * 40 + "]]" * 40),
        ["pickle", "gASVCg=="],
        {"a": 1},
    ],
)
def test_a_small_message_cannot_ask_for_much(tree):
    with pytest.raises(wire.Garbled):
        codec.decode(tree, 2**20)


@pytest.mark.filterwarnings("ignore")
def test_a_mangled_tree_is_decoded_or_refused():
    chance, refused = random.Random(0), 0
    for _ in range(500):
        branch = tree = json.loads(json.dumps(codec.encode([chance.choice(VALUES)])))
        while (
            isinstance(branch[place := chance.randrange(len(branch))], list) and branch[place] and chance.random() < 0.9
        ):
            branch = branch[place]
        branch[place] = chance.choice([None, -1, 10**18, "array", [], {}, codec.encode(chance.choice(VALUES))])
        try:
            repr(codec.decode(tree, 2**20))
        except wire.Garbled:
            refused += 1
    assert 100 < refused < 500


@pytest.mark.parametrize(
    ("name", "family", "kind"),
    [
        ("ValueError", "ValueError", ValueError),
        ("KeyError", "KeyError", KeyError),
        ("LinAlgError", "ValueError", ValueError),
        ("UnicodeDecodeError", "UnicodeDecodeError", UnicodeDecodeError),
        ("KeyboardInterrupt", "KeyboardInterrupt", Exception),
        ("StopIteration", "StopIteration", Exception),
        ("Odd", "exec", Exception),
    ],
)
def test_an_error_keeps_its_name_and_words(name, family, kind):
    error = rebuilt_error({"name": name, "family": family, "text": "why"})
    assert (type(error).__name__, str(error)) == (name, "why")
    assert isinstance(error, kind) and not isinstance(error, StopIteration)
