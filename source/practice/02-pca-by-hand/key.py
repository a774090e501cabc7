"""Practice for unit 2. A docstring gives its question's title and prompt."""

import numpy as np

from helpers.questions import Choice, Function, Numbers, listed, problem, table, tex

SCORES = (2, "Loadings and scores")
TURNING = (2, "Turning the line")
NUMPY = (2, "PCA in numpy, step by step")


@problem
def four_lines(draw):
    """Which line is it?

    {{cloud}}

    Both axes have the same scale. Which of the four lines is that of **{{component}}**?
    """
    degrees, number = draw.sign() * draw.pick([*range(20, 33, 2), *range(58, 71, 2)]) % 180, draw.whole(1, 2)
    v = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    covariance = draw.whole(6, 10) * np.outer(v, v) + np.eye(2)
    angles = [degrees, (degrees + 90) % 180][:: 1 if number == 1 else -1]
    angles += [180 - angles[0], 0 if min(angles[0], 180 - angles[0]) < 45 else 90]
    letters = draw.shuffled("abcd")
    lines = dict(sorted(zip(letters, angles, strict=True)))
    named = listed(f"{name} at {angle}°" for name, angle in lines.items())
    alt = f"A long, thin cloud whose length lies at {degrees}° to the first axis. Four lines cross it: {named}."
    draw.figure("cloud", "cloud", covariance=covariance, seed=draw.whole(1, 999), lines=lines, alt=alt)
    draw.show(component=f"PC{number}")
    hints = [
        f"On this line the projections spread {'least' if number == 1 else 'most'}, so it is PC{3 - number}.",
        "This is the mirror image of the right line: one of its two loadings has the wrong sign.",
        "This line is one of the variables. When a cloud leans, both components are blends of the two.",
    ]
    choice = Choice("component_line", letters[0], see=TURNING, wrong=dict(zip(letters[1:], hints, strict=True)))
    choice.worked(f"PC1 runs along the length of the cloud, and PC2 is orthogonal to it. So it is line {letters[0]}.")
    return [choice]


@problem
def printed_by_eigh(draw):
    """What eigh returns.

    `S` is the covariance matrix of three variables.

    ```text
    >>> values, vectors = np.linalg.eigh(S)
    >>> print(values.round(1))
    {{values}}
    >>> print(vectors.round(2))
    {{vectors}}
    ```

    What is the loading vector of PC1?
    """
    # A reflection, with its columns in any order and of either sign, is orthonormal.
    normal = np.array([draw.sign() * draw.whole(1, 6) for _ in range(3)])
    exact = (np.eye(3) - 2 * np.outer(normal, normal) / (normal @ normal))[:, draw.shuffled(range(3))]
    vectors = np.array([[float(tex(each, 2)) for each in row] for row in exact * [draw.sign() for _ in range(3)]])
    values = np.array([draw.whole(2, 19), draw.whole(25, 60), draw.whole(70, 99)]) / 10
    draw.show(values=str(values), vectors=str(vectors))
    loading = Numbers("first_loadings", vectors[:, 2], "three loadings", see=NUMPY, signs=True)
    loading.mistake("first_column", vectors[:, 0], "This is PC3: `eigh` puts the smallest eigenvalue first.")
    loading.mistake("last_row", vectors[2], "The last eigenvalue is the right one, but its eigenvector is a column.")
    loading.mistake("first_row", vectors[0], "This is a row. Find the largest eigenvalue, and take its column.")
    loading.worked(
        f"PC1 goes with the largest eigenvalue, {tex(values[2])}, which stands last.",
        f"Its eigenvector is the last column, ${tex(vectors[:, 2])}$. The opposite sign is right too.",
    )
    return [loading]


def a_point_and_a_direction(rng):
    return {f"{size} variables": tuple(rng.integers(1, 9, (2, size)) * [[1.0], [-2.0]]) for size in (2, 5)}


@Function("projection", cases=a_point_and_a_direction, see=SCORES)
def projection(x, direction):
    """Project one point.

    `x` and `direction` are numpy arrays of equal size. Return the point that is nearest to `x` on the line through the
    origin along `direction`. That is a vector, and not one number. `direction` need not have length 1.
    """
    v = direction / np.linalg.norm(direction)
    score = v @ x
    return score * v


@projection.alternative
def without_a_root(x, direction):
    return direction * (direction @ x) / (direction @ direction)


@projection.mistake("The formula needs a unit vector. Divide `direction` by its length first.")
def not_of_length_one(x, direction):
    return (direction @ x) * direction


@projection.mistake("This is the score: how far along the line the point lies. Multiply it by the unit vector.")
def the_score(x, direction):
    return direction @ x / np.linalg.norm(direction)


@projection.mistake("This is the residual: what is left of `x` once its projection is taken away.")
def the_residual(x, direction):
    return x - direction * (direction @ x) / (direction @ direction)


def covariance_matrices(rng):
    return {f"{size} variables": (np.cov(table(rng, 20, size).T).round(2),) for size in (3, 5)}


@Function("loading vector", cases=covariance_matrices, see=NUMPY, signs=["loading vector"])
def first_loading_vector(S):
    """The first loading vector.

    `S` is a covariance matrix, as a numpy array. Use `np.linalg.eigh` to return the loading vector of PC1, with either
    sign. The problem set asks for several components, and starts from the data.
    """
    values, vectors = np.linalg.eigh(S)
    return vectors[:, np.argmax(values)]


@first_loading_vector.alternative
def from_the_svd(S):
    return np.linalg.svd(S)[2][0]


@first_loading_vector.mistake("This is the last component: `eigh` puts the smallest eigenvalue first.")
def smallest_first(S):
    return np.linalg.eigh(S)[1][:, 0]


first_loading_vector.worked("`eigh` returns the eigenvalues, smallest first, and a matrix of eigenvectors in columns.")
