import pytest

from helpers.checks import READY_MADE, SOLVERS, Check, NotAllowed
from helpers.checks.executed_code import student_code

SETUP = "import numpy as np\nfrom helpers.checks import Check\nfrom helpers.datasets import load_iris\nS = load_iris()"


def judge(*cells):
    with student_code([SETUP, *cells]):
        Check(2, "Section").without("answer", "cov", *SOLVERS, *READY_MADE)
    return "allowed"


@pytest.mark.parametrize(
    "cells",
    [
        ["answer = [6, 1]"],
        ["answer = S.mean()"],
        ["np.linalg.eigh(S)", "answer = [6, 1]  # not from eigh"],
        ["values = np.linalg.eigh(S)[0]\nanswer = [6, 1]\nprint(values, answer)"],
        ["answer = np.linalg.eigvalsh(S)", "answer = [6, 1]"],
        ["x = 6", "answer = [x, 1]", "x = np.linalg.eigh(S)"],
        ["from numpy.linalg import eigh, norm", "answer = norm(S)"],
        ["from numpy.linalg import *", "answer = norm(S)"],
        ["X = np.cov(S)", "def answer(X):\n    cov = X.T @ X\n    return cov"],
        ["def eig(S):\n    return np.roots(S)", "answer = eig(S)"],
        ["v = np.linalg.eigh(S)", "answer = [v for v in (6, 1)]"],
        ["def answer(X):\n    'Like np.linalg.eigh.'\n    return getattr(X, 'values', X)"],
        ["this is not Python", "answer = 1"],
        ["from helpers import *", "answer = np.sqrt(S)"],
        ["from sklearn.not_loaded import *", "answer = np.sqrt(S)"],
        ["from helpers import *", "answer = datasets.load_iris()"],
        ["import helpers", "answer = helpers.datasets.load_iris().mean()"],
        ["from helpers.checks import given", "answer = np.trace(given('S'))"],
        ["birds = pd.read_csv('birds.csv')", "answer = birds.pca * 2"],
        ["table = pd.DataFrame({'cov': [1]})", "answer = table.cov + table.eval('cov')"],
        ["class Mine:\n    def __init__(self, X):\n        self.cov = X.T @ X", "answer = Mine(S).cov"],
        ["class Mine:\n    def eig(self):\n        return 6", "answer = Mine().eig()"],
        ["def answer(X):\n    S = X.T @ X\n    assert np.allclose(S, np.cov(X.T))\n    return S"],
        ["def answer(X):\n    import pca\n    theirs = X.cov()\n    if X:\n        print(theirs)\n    return X"],
        ["for k in (1, 2):\n    answer = k\n    print(np.linalg.eigh(S))"],
    ],
)
def test_honest_work_is_allowed(cells):
    assert judge(*cells) == "allowed"


@pytest.mark.parametrize(
    ("word", "cells"),
    [
        ("eigh", ["answer = np.linalg.eigh(S)[0]"]),
        ("eigh", ["values, vectors = np.linalg.eigh(S)", "ordered = values[::-1]", "answer = ordered"]),
        ("eigh", ["answer = np.linalg.eigh(S)[0]", "answer = answer[::-1]"]),
        ("eigh", ["from numpy.linalg import eigh as solve", "answer = solve(S)"]),
        ("eigh", ["from numpy.linalg import *", "answer = eigh(S)"]),
        ("eigh", ["answer = []\nfor v in np.linalg.eigh(S)[0]:\n    answer.append(v)"]),
        ("eigh", ["answer = np.zeros(2)\nanswer[:] = np.linalg.eigh(S)[0]"]),
        ("eigh", ["answer = ...", "%%time\nanswer = np.linalg.eigh(S)"]),
        ("eigh", ["answer = getattr(np.linalg, 'eigh')(S)"]),
        ("svd", ["def answer(X):\n    return inner(X)", "def inner(X):\n    return np.linalg.svd(X)"]),
        ("svd", ["solve = np.linalg.svd", "def answer(X, solve=solve):\n    return solve(X)"]),
        ("cov", ["def answer(X):\n    return X.cov()"]),
        ("cov", ["def answer(X):\n    S = X.cov()\n    print(S)\n    T = S\n    return T"]),
        ("cov", ["def answer(X):\n    found = []\n    _ = found.append(X.cov())\n    return found"]),
        ("cov", ["def answer(X):\n    assert (S := X.cov()).size\n    return S"]),
        ("cov", ["if True:\n    answer = S.cov()"]),
        ("cov", ["print('cov')", "answer = S.cov()"]),
        ("cov", ["class Mine:\n    def __init__(self, X):\n        self.cov = X.cov()", "answer = Mine(S).cov"]),
        ("cov", ["class Mine:\n    def cov(self):\n        return S.cov()", "answer = Mine().cov()"]),
        ("eigh", ["print('eigh')", "la = np.linalg", "solve = la.eigh", "answer = solve(S)"]),
        ("helpers", ["import helpers", "answer = helpers.prcomp(helpers.datasets.load_iris())"]),
        ("sklearn", ["def answer(X):\n    from sklearn.decomposition import PCA\n    return PCA()"]),
        ("helpers", ["import helpers as h", "answer = h.prcomp(S)"]),
        ("helpers", ["from helpers import *", "answer = prcomp(S)"]),
        ("getattr", ["answer = getattr(np.linalg, 'ei' + 'gh')(S)"]),
        ("eval", ["answer = eval('np.linalg.eigh(S)')"]),
        ("exec", ["answer = ...\nexec('answer = np.linalg.eigh(S)')"]),
    ],
)
def test_a_ruled_out_call_is_found_and_named(word, cells):
    with pytest.raises(NotAllowed, match=f"uses `{word}`"):
        judge(*cells)


def test_a_ruled_out_call_behind_a_global_is_traced_to_it():
    with pytest.raises(NotAllowed, match="reads `spread` from the notebook, and that uses `cov`"):
        judge("spread = np.cov(S)", "def answer(X):\n    return spread")
