"""The final exam."""

from helpers.questions import Key

key = Key(globals())
