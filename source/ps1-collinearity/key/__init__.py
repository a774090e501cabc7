"""Problem set 1: collinearity."""

from helpers.questions import Key

key = Key(globals())
