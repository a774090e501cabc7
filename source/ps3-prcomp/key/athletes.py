from helpers.questions import Choice, Draw, Question, problem

from .sections import UNITS


@problem
def athletes(draw: Draw) -> list[Question]:
    harmless = Choice(
        "harmless_change",
        "d",
        see=UNITS,
        wrong={
            "a": "The correlations stay, but an unstandardised PCA works on covariances. Centimetres multiply one "
            "variance by 10,000, which pulls PC1 towards height.",
            "b": "Sharing a unit does not mean sharing a variance. "
            "Standardising evens them out, which moves the loadings.",
            "c": "Adding 1 is harmless, but not every linear change is. Dividing shrinks one variable to a tenth and "
            "leaves the others, so it loses weight in PC1.",
        },
    )
    draw.options(
        harmless,
        a="Writing height in centimetres, as that changes no correlation.",
        b="Standardising, as the three variables already share a unit.",
        c="Dividing the waist by 10 and then adding 1 to it.",
        d="Writing all three in inches.",
    )
    harmless.worked(
        "One factor for all the variables multiplies the whole covariance matrix by its square. "
        f"The eigenvectors stay, and so do the eigenvalues' shares: change {harmless.right}.",
        "Each of the others stretches the variables by different factors, which turns the cloud's long axis.",
    )
    return [harmless]
