"""The keys of the shipped problem sets, with the standard numbers."""

from helpers.course.shipped import template
from helpers.questions.keys import load_key


def shipped_key(name):
    """The key of the set whose folder starts with this name, as in `shipped_key("ps2")`."""
    [folder] = (template() / "source").glob(f"{name}-*")
    return load_key(folder)
