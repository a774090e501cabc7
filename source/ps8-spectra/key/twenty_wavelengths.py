from helpers.questions import Choice, Draw, Question, problem

from .sections import PEEKING


@problem
def twenty_wavelengths(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "a",
        see=PEEKING,
        wrong={
            "b": "That line is right: its two sets of rows do not overlap. A split need not be shuffled to be "
            "honest, if it is fixed beforehand. Has `test` been seen before then?",
            "c": "That line is right: it sees only `train`. PLS may use the octane of those rows, and `settings` "
            "standardises inside each fold.",
            "d": "That line is right: it predicts `test`, but does not choose on it. The number of components comes "
            "from the row `CV`, which used only the training rows.",
        },
    )
    draw.code(
        faulty_line,
        a='best = gasoline.corrwith(gasoline["octane"]).abs().nlargest(21).index\n# That is octane and 20 wavelengths.',
        b="train, test = gasoline[best][:40], gasoline[best][40:]",
        c='fit = plsr("octane ~ .", train, **settings)',
        d='predicted = fit.predict(test, fit.rmsep().loc["CV"].idxmin())',
    )
    faulty_line.worked(
        "A test error is honest only if the test rows played no part in any choice.",
        f"Line {faulty_line.right} picks the wavelengths by their correlation with octane in all 60 gasolines, "
        "the last 20 included.",
        "Split first, and pick the wavelengths on the training rows.",
    )
    return [faulty_line]
