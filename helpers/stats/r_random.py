"""The random numbers that R draws after `set.seed`, so that a seed gives the same folds in both languages."""

import numpy as np

from helpers.stats.inputs import whole_number


class RRandom:
    """R's default generator since version 3.6: the Mersenne Twister, sampling by rejection."""

    def __init__(self, seed: int | None = None) -> None:
        self.twister = np.random.MT19937()
        if seed is not None:
            word, words = whole_number(seed, "seed", 1 - 2**31, 2**31 - 1), []
            for _ in range(675):
                word = (69069 * word + 1) % 2**32
                words.append(word)
            key = np.array(words[-624:], dtype=np.uint32)
            self.twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}

    def uniform(self, size: int) -> np.ndarray:
        """R's `runif(size)`."""
        return self.twister.random_raw(size) / 2**32

    def below(self, limit: int) -> int:
        """One of 0, ..., limit - 1: draw just enough bits, and draw again if they make too large a number."""
        bits = (limit - 1).bit_length()
        while True:
            number = 0
            for _ in range(bits // 16 + 1):
                number = number << 16 | self.twister.random_raw() >> 16
            number %= 2**bits
            if number < limit:
                return number

    def permutation(self, n: int) -> np.ndarray:
        """R's `sample(n) - 1`."""
        urn, drawn = list(range(n)), []
        while urn:
            place = self.below(len(urn))
            drawn.append(urn[place])
            urn[place] = urn[-1]
            urn.pop()
        return np.array(drawn)
