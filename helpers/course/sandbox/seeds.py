"""The same random numbers on every run."""

import random

import numpy as np


def fix_seeds() -> None:
    random.seed(0)
    np.random.seed(0)
    # `default_rng()` without a seed asks this for its entropy.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
