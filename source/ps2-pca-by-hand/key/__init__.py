"""Problem set 2: PCA by hand."""

from helpers.questions import Key

key = Key(globals())
