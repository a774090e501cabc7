"""Problem set 9: messy data."""

from helpers.questions import Key

key = Key(globals())
