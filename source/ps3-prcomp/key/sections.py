"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

COVARIANCE = (1, "The covariance matrix")
READING = (3, "Reading the output of prcomp")
SVD = (3, "The singular value decomposition")
UNITS = (3, "A change of units")
STANDARDISE = (3, "When to standardise")
NEW_ROWS = (3, "Projecting new rows")
SKLEARN = (3, "scikit-learn")
TRANSLATION = (3, "A translation table")
