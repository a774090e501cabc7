from helpers.questions import Choice, Draw, Question, problem

from .sections import SLOPES


@problem
def a_slope_of_zero(draw: Draw) -> list[Question]:
    dropped_wavelength = Choice(
        "dropped_wavelength",
        "d",
        see=SLOPES,
        wrong={
            "a": "A dropped predictor can be strongly related to the response, if a neighbour already does its job.",
            "b": "The lasso does not test hypotheses. Its zeros depend on λ and on which other predictors it has.",
            "c": "Among nearly identical predictors the lasso's pick is fragile. Other samples can reverse it.",
        },
    )
    draw.options(
        dropped_wavelength,
        a="Absorbance there has little or no correlation with octane.",
        b="Its slope has been tested, and is not significant at the 5% level.",
        c="The lasso would drop it again with another set of gasolines.",
        d="Beside the wavelengths kept, it adds too little to pay its penalty.",
    )
    dropped_wavelength.worked(
        "The lasso leaves a slope at zero when moving it would lower the RSS by less than it adds to the penalty.",
        "1208 nm is nearly a copy of 1206 nm, so it has little to add, however well it would predict alone.",
        f"The zero says only that: option {dropped_wavelength.right}.",
    )
    return [dropped_wavelength]
