"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

ASIDE = (8, "Put the test set aside")
PLS = (8, "Partial least squares")
LASSO = (8, "The lasso")
CONTEST = (8, "Four methods, one test")
PAIRED = (8, "Is the difference real?")
PEEKING = (8, "Choosing on the test set")
SLOPES = (8, "What the slopes can tell us")
