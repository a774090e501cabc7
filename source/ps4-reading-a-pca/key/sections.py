"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

SCORE_PLOT = (4, "The score plot")
SCREE = (4, "The scree plot")
CHOOSING = (4, "How many components to keep")
BIPLOT = (4, "The biplot")
ANGLES = (4, "Angles and correlations")
CLOSEST = (4, "The closest line and plane")
RECONSTRUCTION = (4, "Reconstruction")
STANDARDISE = (3, "When to standardise")
SVD = (3, "The singular value decomposition")
IN_NUMPY = (2, "PCA in numpy, step by step")
COVARIANCE = (1, "The covariance matrix")
SIGNS = (2, "Signs are arbitrary")
