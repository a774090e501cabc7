"""Problem set 6: cross-validation."""

from helpers.questions import Key

key = Key(globals())
