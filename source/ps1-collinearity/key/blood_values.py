from helpers.questions import Choice, Draw, Question, problem

from .sections import COVARIANCE


@problem
def blood_values(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=COVARIANCE,
        wrong={
            "a": "That line is right: it keeps one row for each patient, as a data matrix should. The double brackets "
            "pick three columns, and `to_numpy` drops only their names.",
            "b": "That line is right: `axis=0` gives one mean for each variable, where `axis=1` would give one for "
            "each patient. Centring twice does no harm.",
            "d": "That line is right: the diagonal of a covariance matrix holds variances, so standard deviations "
            "need the square root. Ask what shape `S` has.",
        },
    )
    draw.code(
        faulty_line,
        a='X = patients[["sodium", "glucose", "urea"]].to_numpy()',
        b="centred = X - X.mean(axis=0)",
        c="S = np.cov(centred)",
        d="spreads = np.sqrt(np.diag(S))",
    )
    faulty_line.worked(
        "`np.cov` takes each row for a variable, so `S` is 40 × 40 and he gets one spread for each patient.",
        f"Line {faulty_line.right} needs `rowvar=False`, or the transpose of `centred`.",
    )
    return [faulty_line]
