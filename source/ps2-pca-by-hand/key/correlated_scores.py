from helpers.questions import Choice, Draw, Question, problem

from .sections import IN_NUMPY


@problem
def correlated_scores(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "d",
        see=IN_NUMPY,
        wrong={
            "a": "That line is right: `axis=0` gives one mean for each variable. Centring is enough: the scores of a "
            "PCA are uncorrelated with or without standardising.",
            "b": "That line is right: with observations in rows, XᵀX is variables by variables, and `eigh` suits a "
            "symmetric matrix. A wrong product or divisor would have spoilt the variances.",
            "c": "That line is right: `argsort` sorts upwards, so `[::-1]` is needed to put the largest first. The "
            "variances were in order.",
        },
    )
    draw.code(
        faulty_line,
        a="centred = X - X.mean(axis=0)",
        b="S = centred.T @ centred / (len(X) - 1)\nvalues, vectors = np.linalg.eigh(S)",
        c="order = np.argsort(values)[::-1]",
        d="variances, loadings = values[order], vectors[order]",
    )
    faulty_line.worked(
        "The variances are right and in order, so the centring, `S` and `order` are right too.",
        f"Line {faulty_line.right} reorders the rows of `vectors`, but the eigenvectors are its columns. "
        "It needs `vectors[:, order]`.",
    )
    return [faulty_line]
