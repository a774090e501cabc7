from helpers.questions import Choice, Draw, Question, problem

from .sections import LEAKAGE


@problem
def concentrations(draw: Draw) -> list[Question]:
    leaking_line = Choice(
        "leaking_line",
        "b",
        see=LEAKAGE,
        wrong={
            "a": "That line uses all the rows, but a logarithm treats each number by itself. It learns nothing from "
            "other rows, so it may come before the split.",
            "c": "Making the folds uses only the number of rows, not their values. A seed fixed beforehand leaks "
            "nothing, and nor does splitting at random.",
            "d": "That line hands `pcr` every row and `y`, but it holds each fold out itself, and repeats its "
            "centring and PCA without it. Look for something learnt before it is called.",
        },
    )
    draw.code(
        leaking_line,
        a="logs = np.log(X)",
        b="X_s = (logs - logs.mean()) / logs.std()",
        c="folds = cvsegments(len(X_s), 10, seed=1)",
        d='fit = pcr("y ~ .", X_s.assign(y=y), validation="CV", segments=folds)',
    )
    leaking_line.worked(
        "Ask of each line whether it learns a number from the rows before they are split.",
        f"Line {leaking_line.right} does: its standard deviations come from all the rows, and they shape the PCA.",
        "With `scale=True` in its place, `pcr` would standardise inside each fold.",
    )
    return [leaking_line]
