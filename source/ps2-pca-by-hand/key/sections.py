"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

COVARIANCE = (1, "The covariance matrix")
SCORES = (2, "Loadings and scores")
ALONG = (2, "The variance along a direction")
LENGTH = (2, "Why the direction has length 1")
WORKED = (2, "The worked example")
SIGNS = (2, "Signs are arbitrary")
LATER = (2, "The later components")
EXPLAINED = (2, "Variance explained")
IN_NUMPY = (2, "PCA in numpy, step by step")
HOW_MANY = (2, "How many components are there?")
