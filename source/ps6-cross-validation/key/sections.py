"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

NEW_ROWS = (5, "Predicting for new rows")
OVERFITTING = (6, "Training error and overfitting")
BY_HAND = (6, "Cross-validation by hand")
POOLING = (6, "Pooling the errors")
SUMMARY = (6, "Reading the summary")
RULE = (6, "The one-standard-error rule")
SPREAD = (6, "How much depends on the folds")
LEAKAGE = (6, "Leakage")
