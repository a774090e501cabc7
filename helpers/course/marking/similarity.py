"""An order in which each answer is followed by the likest of those that are left."""

import numpy as np


def by_similarity(texts: dict[str, str]) -> list[str]:
    """The keys, starting from the most typical answer."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    keys = sorted(texts)
    if len(keys) < 3:
        return keys
    # Runs of letters serve for any language, and for code and numbers.
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4)).fit_transform(f"{texts[key]} ." for key in keys)
    similarity = (vectors @ vectors.T).toarray()
    order = [int(similarity.sum(axis=0).argmax())]
    while len(order) < len(keys):
        similarity[:, order[-1]] = -np.inf
        order.append(int(similarity[order[-1]].argmax()))
    return [keys[place] for place in order]
