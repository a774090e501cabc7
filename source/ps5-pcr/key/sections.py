"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

IN_NUMPY = (2, "PCA in numpy, step by step")
FIRST = (5, "Regression on the first component")
ADDING = (5, "Adding components")
BACK = (5, "Back to the original predictors")
GAINS = (5, "What dropping a component gains")
SCALED = (5, "Standardised predictors")
NEW_ROWS = (5, "Predicting for new rows")
RELEVANCE = (5, "High variance is not high relevance")
EXPLAINED = (2, "Variance explained")
ONE_CALL = (5, "One call: pcr")
INFLATION = (1, "Variance inflation factors")
