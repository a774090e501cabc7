"""Problem set 3: PCA in practice."""

from helpers.questions import Key

key = Key(globals())
