from helpers.questions import Choice, Draw, Question, problem

from .sections import NEW_ROWS


@problem
def patients_in_the_cloud(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=NEW_ROWS,
        wrong={
            "a": "That line is right: the scaler should learn its means and spreads from the healthy samples alone. "
            "They are the reference, so the patients must not change it.",
            "b": "That line is right: the PCA is fitted once, to the standardised healthy samples, without the "
            "patients. Two components are enough to show values that are all far higher.",
            "d": "That line is right: `transform` applies the stored loadings, where `fit_transform` would learn new "
            "ones from the patients. What does it receive?",
        },
    )
    draw.code(
        faulty_line,
        a="scaler = StandardScaler().fit(healthy)",
        b="model = PCA(2).fit(scaler.transform(healthy))",
        c="patients_scaled = scaler.fit_transform(patients)",
        d="scores = model.transform(patients_scaled)",
    )
    faulty_line.worked(
        f"In line {faulty_line.right}, `fit_transform` learns new means and spreads from the patients. "
        "Centred on their own mean, they look average.",
        "It should be `scaler.transform(patients)`, which keeps those of the healthy samples.",
    )
    return [faulty_line]
