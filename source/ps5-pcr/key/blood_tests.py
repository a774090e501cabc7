from helpers.questions import Choice, Draw, Question, problem

from .sections import GAINS


@problem
def blood_tests(draw: Draw) -> list[Question]:
    what_pcr_gives = Choice(
        "what_pcr_gives",
        "d",
        see=GAINS,
        wrong={
            "a": "Two components are not two tests. Each is a blend of all twelve, so all must still be run. PCR "
            "drops directions, not variables.",
            "b": "Least squares has the closest fit to the study's own patients, noise and all. Dropping components "
            "cannot beat it there. Any gain is on new patients.",
            "c": "Steady slopes need not be right. Setting the slopes of ten components to zero can bias every "
            "test's slope, and in the same way in every study.",
        },
    )
    draw.options(
        what_pcr_gives,
        a="Two of the twelve tests are enough to predict recovery.",
        b="PCR fits each hospital's own patients more closely than least squares does.",
        c="The PCR slopes are close to the true ones, because two independent studies found them.",
        d="A third such hospital would probably find similar PCR slopes, but all could be wrong.",
    )
    what_pcr_gives.worked(
        "PCR sets to zero the slopes of the ten smallest components, which are those that the data fix worst.",
        "That takes their random error out of all twelve slopes. If their true values are not zero, it brings in bias.",
        f"Every study gets that same bias, so agreement shows only a low variance: option {what_pcr_gives.right}.",
    )
    return [what_pcr_gives]
