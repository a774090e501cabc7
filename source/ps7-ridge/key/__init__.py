"""Problem set 7: ridge regression."""

from helpers.questions import Key

key = Key(globals())
