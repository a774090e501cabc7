"""For instructors: all that a key needs."""
