"""R's recorded answers as test cases, and how ours are held against them."""

import json

import numpy as np
import pytest

from tests.stats.tables import DATA


def cases(*calls, file="answers.jsonl"):
    chosen = [case for case in map(json.loads, (DATA / file).read_text().splitlines()) if case.get("call") in calls]
    assert chosen
    return pytest.mark.parametrize("case", chosen, ids=label)


def label(case):
    args = [f"{key}={value}" for key, value in (case["args"] or {}).items() if value and not isinstance(value, list)]
    return ",".join([case["call"], str(case["data"]), *args])


def assert_close(found, expected, tolerance=1e-7):
    expected = np.asarray(expected, float)
    assert np.shape(found) == expected.shape
    np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance * np.abs(expected).max() / 100)


def assert_prints(result, lines):
    """Line for line, apart from blank lines and the echo of the call, which holds R's variable names."""

    def body(lines):
        paragraphs = "\n".join(line.rstrip() for line in lines).split("\n\n")
        return "\n".join(text.strip("\n") for text in paragraphs if "Call:" not in text).splitlines()

    assert body(repr(result).splitlines()) == body(lines)
