"""Time helpers' R equivalents beside R itself, on the same numbers: `python benchmarks/stats_speed.py`.

Needs Rscript with pls and glmnet. Prints a Markdown table of CPU times.
Exits with 1 if a target is missed or the two sides' results differ.
"""

import shutil
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import helpers

R_SIDE = Path(__file__).with_suffix(".R")
REPEATS = 3
# R's glmnet stops early by default, and only approaches the exact solution when told not to.
TOLERANCES = {"ridge": 0.05, "lasso": 0.05, "converged_lasso": 1e-4, "converged_net": 1e-4}


class Case(NamedTuple):
    title: str
    task: str
    data: pd.DataFrame  # the response, then the predictors
    target: float  # how many times as fast as R, by CPU time


def simulated(n: int, p: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    y = x[:, :10].sum(axis=1) + 3 * rng.normal(size=n)
    return pd.DataFrame(np.column_stack([y, x])).add_prefix("x").rename(columns={"x0": "y"})


def response_first(data: pd.DataFrame, response: str) -> pd.DataFrame:
    return pd.concat([data[response].rename("y"), data.drop(columns=response)], axis="columns")


def cases() -> list[Case]:
    gasoline = response_first(helpers.datasets.load_gasoline(), "octane")
    bodyfat = response_first(helpers.datasets.load_bodyfat(), "bodyfat")
    return [
        Case("pcr, leave-one-out, 20 components, gasoline", "pcr", gasoline, 3),
        Case("prcomp, 10,000 × 200", "prcomp", simulated(10_000, 200), 1),
        Case("prcomp, 100 × 20,000", "prcomp", simulated(100, 20_000), 1),
        Case("ridge cv_glmnet, body fat", "ridge", bodyfat, 1),
        Case("ridge cv_glmnet, gasoline", "ridge", gasoline, 1),
        Case("ridge cv_glmnet, 10,000 × 200", "ridge", simulated(10_000, 200), 1),
        Case("ridge cv_glmnet, 100 × 5,000", "ridge", simulated(100, 5_000), 1),
        Case("lasso cv_glmnet, gasoline", "lasso", gasoline, 1),
        Case("the same, R at thresh = 1e-14", "converged_lasso", gasoline, 1),
        Case("alpha = 0.5, gasoline, R at thresh = 1e-14", "converged_net", gasoline, 1),
    ]


def our_task(case: Case) -> Callable[[], float]:
    x, y = case.data.drop(columns="y"), case.data["y"]
    return {
        "pcr": lambda: helpers.pcr("y ~ .", case.data, ncomp=20, validation="LOO").rmsep().loc["CV", 20],
        "prcomp": lambda: helpers.prcomp(x).sdev.iloc[0],
        "ridge": lambda: helpers.cv_glmnet(x, y, alpha=0, seed=1).cvm.min(),
        "lasso": lambda: helpers.cv_glmnet(x, y, seed=1).cvm.min(),
        "converged_lasso": lambda: helpers.cv_glmnet(x, y, seed=1).cvm.min(),
        "converged_net": lambda: helpers.cv_glmnet(x, y, alpha=0.5, seed=1).cvm.min(),
    }[case.task]


def time_ours(case: Case) -> tuple[float, float]:
    """The best CPU time after a warm-up call, and a figure from the result."""
    task = our_task(case)
    figure = task()
    return min(timeit.repeat(task, timer=time.process_time, repeat=REPEATS, number=1)), figure


def run_r(*arguments: object) -> str:
    return subprocess.run(
        ["Rscript", R_SIDE, *map(str, arguments)], check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def time_r(case: Case) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "values"
        case.data.to_numpy(float).tofile(file)
        return [float(word) for word in run_r(case.task, file, len(case.data), REPEATS).split()]


def main() -> int:
    if not shutil.which("Rscript"):
        sys.exit("This benchmark needs Rscript, with the packages pls and glmnet.")
    print(f"{run_r().strip()}; numpy {np.__version__}; best of {REPEATS}")
    print("\n| Task | R (s) | Ours (s) | Times as fast | Target | Results differ by |\n|---|--:|--:|--:|--:|--:|")
    failed = False
    for case in cases():
        (r_cpu, r_figure), (cpu, figure) = time_r(case), time_ours(case)
        difference = abs(figure / r_figure - 1)
        missed = r_cpu / cpu < case.target or difference > TOLERANCES.get(case.task, 1e-8)
        failed |= missed
        print(
            f"| {case.title} | {r_cpu:.3f} | {cpu:.3f} | {r_cpu / cpu:.1f} | {case.target} "
            f"| {difference:.0e}{' MISSED' if missed else ''} |",
            flush=True,
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
