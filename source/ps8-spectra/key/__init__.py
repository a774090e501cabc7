"""Problem set 8: spectra."""

from helpers.questions import Key

key = Key(globals())
