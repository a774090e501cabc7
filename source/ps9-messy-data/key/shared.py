"""What several questions of this set use."""

from helpers import prcomp
from helpers.datasets import load_davis

people = load_davis().drop(columns="sex").dropna()
as_entered = prcomp(people, scale=True)
