"""Problem set 5: principal component regression."""

from helpers.questions import Key

key = Key(globals())
