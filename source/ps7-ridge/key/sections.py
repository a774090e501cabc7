"""Where the hints send a student: a lecture's number, and the title of one of its sections."""

PENALTY = (7, "A penalty on large slopes")
CLOSED = (7, "The closed form")
UNITS = (7, "Back to the original units")
LIMITS = (7, "From no penalty to an infinite one")
SHRINKS = (7, "Ridge shrinks where PCR cuts")
FREEDOM = (7, "Effective degrees of freedom")
LIBRARIES = (7, "One λ, three libraries")
CHOOSING = (7, "Choosing λ")
