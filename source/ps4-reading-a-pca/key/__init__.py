"""Problem set 4: reading a PCA."""

from helpers.questions import Key

key = Key(globals())
