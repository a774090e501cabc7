"""Reads whose files are in a folder that no LMS made: `alice.ipynb`, `alice_ps2.ipynb` or `alice/ps2.ipynb`."""

import re

from helpers.course.lms.downloads.archive import DownloadedFile, Parts
from helpers.course.lms.downloads.layouts import Label, LabelledFiles, is_notebook
from helpers.course.lms.text import printable, words

WORK_SUFFIX = re.compile(r"\.(ipynb(\.json|\.txt)?|zip|pdf|html?|py|docx?)$", re.IGNORECASE)
NOBODY = re.compile(
    r"(submissions?|submitted|downloads?|notebooks?|(home)?work|hw|assignments?|untitled|final|copy|index|readme"
    r"|solutions?|lectures|release|source|pca course|archive|problem set|ps) ?\d*|"
)


def labelled(entries: list[DownloadedFile], assignment: str) -> LabelledFiles:
    """Label the entries whose file or first folder is named after somebody."""
    inside = [entry for entry in entries if entry.inside == entry.parts or ".zip/" in "/".join((*entry.inside, ""))]
    paths = [entry.inside for entry in inside if is_notebook(entry.path)] or [entry.inside for entry in inside]
    above = _wrapper(paths, assignment)
    labels = []
    for entry in inside:
        rest = entry.parts[len(above) :]
        if entry.inside[: len(above)] != above or len(entry.inside) == len(above):
            continue
        if (len(rest) > 1 or WORK_SUFFIX.search(rest[0])) and (name := _submitter(rest[0], assignment)):
            labels.append((entry, Label(name, name, rest[1:] or rest, above)))
    return labels


def _submitter(part: str, assignment: str) -> str:
    """Return a name without its suffix, the assignment's name and a browser's ` (1)`."""
    short = assignment.partition("-")[0]
    spellings = "|".join("[-_ ]?".join(re.findall(r"[^\W\d_]+|\d+", each)) for each in (assignment, short))
    name = re.sub(r" ?\(\d+\)$|-Copy\d+$", "", WORK_SUFFIX.sub("", printable(part)))
    name = re.sub(rf"(?<![^\W_])({spellings})(?![^\W_])", "", name, flags=re.IGNORECASE).strip(" -_.")
    return "" if NOBODY.fullmatch(words(name)) or part.startswith(".") else name


def _wrapper(paths: list[Parts], assignment: str) -> Parts:
    """Return the leading folders that hold the whole class, and not one student's work."""
    if len({path[0] for path in paths}) != 1 or any(len(path) == 1 for path in paths):
        return ()
    folder, below = paths[0][0], [path[1:] for path in paths]
    submitters = {_submitter(path[0], assignment) for path in below} - {""}
    only_folders = all(len(path) > 1 and _submitter(path[0], assignment) for path in below)
    own_work = any(not _submitter(path[0], assignment) for path in below)
    if not _submitter(folder, assignment) or only_folders or len(submitters) > 1 + own_work:
        return (folder, *_wrapper(below, assignment))
    return ()
