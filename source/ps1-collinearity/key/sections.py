"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

UNSTABLE = (1, "Why the slopes are unstable")
VIF = (1, "Variance inflation factors")
DROPPING = (1, "What dropping a variable loses")
DATA_MATRIX = (1, "The data matrix")
COVARIANCE = (1, "The covariance matrix")
CLOUDS = (1, "Clouds and their matrices")
