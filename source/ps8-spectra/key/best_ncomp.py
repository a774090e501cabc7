from helpers.questions import Numbers, tex
from helpers.stats import select_ncomp

from .sections import CONTEST, PEEKING
from .shared import fits, full_cv, full_pcr_cv, pcr_cv, pcr_test, pls_cv, pls_test, raw_pcr_cv, raw_pls_cv

best_ncomp = Numbers(
    "best_ncomp", [pcr_cv.argmin(), pls_cv.argmin()], "numbers of components", see=CONTEST, entries=("PCR", "PLS")
)
best_ncomp.mistake(
    "one_sigma",
    [select_ncomp(fit) for fit in fits],
    "These are one too few. The one-standard-error rule gives them, and so does a position counted without the "
    "column for 0 components. Take the heading of the lowest error: `idxmin`.",
)
best_ncomp.mistake(
    "one_too_many",
    best_ncomp.right + 1,
    "These are one too many. The table starts at 0 components, so a position in it is the number of "
    "components already.",
)
best_ncomp.mistake(
    "on_the_test_set",
    [pcr_test.argmin(), pls_test.argmin()],
    "These are the numbers with the lowest error on `test`. Choose by cross-validation on `train`, and "
    "keep `test` for the end.",
    PEEKING,
)
best_ncomp.mistake(
    "on_the_training_fit",
    [fit.ncomp for fit in fits],
    "These are the largest models, which always have the lowest error on the fitted rows. Take the "
    "lowest point of the row `CV`.",
)

best_ncomp.mistake("swapped", best_ncomp.right[::-1], "These are the right numbers, but that of PCR comes first.")
best_ncomp.mistake(
    "adjusted",
    [fit.rmsep().loc["adjCV"].idxmin() for fit in fits],
    "The number for PLS is one too many. These are the lowest points of the row `adjCV`; go by the row "
    "`CV`, on the given folds.",
)
best_ncomp.mistake(
    "the_errors",
    [pcr_cv.min(), pls_cv.min()],
    "These are the lowest RMSEPs. Give the numbers of components at which they occur: `idxmin`, not `min`.",
)
best_ncomp.mistake(
    "all_wavelengths",
    [full_pcr_cv.argmin(), full_cv.argmin()],
    "These are the numbers for all 401 wavelengths. The cheap instrument's are in `train`.",
)
best_ncomp.rare_mistake(
    "not_standardised",
    [raw_pcr_cv.argmin(), raw_pls_cv.argmin()],
    "These are the numbers that unscaled spectra give. Pass all of `**settings`, with its `scale=True` and its folds.",
)
best_ncomp.worked(
    "Fit each method with the given settings, and read the row `CV` of its RMSEPs. It starts at 0 components.",
    f"PCR is lowest with {pcr_cv.argmin()} components, at {tex(pcr_cv.min(), 3)}.",
    f"PLS is lowest with {pls_cv.argmin()}, at {tex(pls_cv.min(), 3)}. It needs fewer, as it uses octane to find them.",
)
