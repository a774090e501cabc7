"""Chooses the released lectures for the site, and writes it into a folder."""

import re
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from helpers.course.assignment.source import read_notebook
from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, PRACTICE, Course
from helpers.course.release.lectures import with_chosen_asides, with_outputs
from helpers.course.site.build import build_site, lecture_number, page_names
from helpers.course.site.fit import fit_remarks
from helpers.plots.display import FOR_SITE

CONTENTS = ".site-files"
"""Lists what the last build wrote, which is all that the next may replace or remove."""
SECRET = re.compile(r"BEGIN (?:SOLUTION|HIDDEN TESTS|MARK SCHEME)", re.IGNORECASE)


def write_site(course: Course, units: list[str], folder: Path, still: bool) -> tuple[int, list[str]]:
    """Build the site of these units, or of all. Returns the number of lectures, and remarks for the instructor."""
    names = page_names(list((course.release / LECTURES).glob("[!.]*.ipynb")))
    if not names:
        raise CourseError(f"{course.release / LECTURES} holds no lecture. Run `course release` first.")
    named = {path for unit in units for path in _lectures_of(unit, list(names))}
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file. Name a folder for the site.")
    if any(folder.resolve().is_relative_to(kept) for kept in (course.source, course.release)):
        raise CourseError(f"{folder} is among the course's notebooks. Name another folder for the site.")
    paths = [path for path in names if path in named or not named]
    notebooks = {
        path: with_chosen_asides(course, _notebook(path, still))
        for path in tqdm(paths, desc="Drawing figures", unit="lecture", leave=False, disable=None)
    }
    site = build_site(course.course_id, notebooks, names, course.source / PRACTICE)
    _write(site.files, folder)
    site.remarks += fit_remarks({path.name: folder / address for path, address in site.decks.items()})
    return len(paths), site.remarks


def _lectures_of(unit: str, paths: list[Path]) -> list[Path]:
    """Return the lectures that a name such as `2`, `ps2` or `pca-by-hand` means."""
    typed = Path(unit).name.casefold().removesuffix(".ipynb")
    number = re.fullmatch(r"(?:ps|lecture|unit)?[- ]?(\d+)", typed)
    topic = re.sub(r"^ps\d+-", "", typed)
    found = [
        path
        for path in paths
        if (number and lecture_number(path) == int(number[1]))
        or topic in (path.stem.casefold(), path.stem.casefold().partition("-")[2])
    ]
    if not found:
        raise CourseError(f"No released lecture goes with {unit!r}. There are: {', '.join(p.stem for p in paths)}.")
    return found


def _notebook(path: Path, still: bool) -> NotebookNode:
    """Read a released lecture and, unless `still`, run it again for its sliders' frames. A solution is refused."""
    released = read_notebook(path)
    for number, cell in enumerate(released.cells, start=1):
        if secret := SECRET.search(cell.source):
            raise CourseError(f"{path.name} cannot go on the site: everyone would see “{secret[0]}” in cell {number}.")
    return released if still else with_outputs(path, {FOR_SITE: "1", "PYTHONDONTWRITEBYTECODE": "1"})


def _write(files: dict[str, bytes], folder: Path) -> None:
    """Write the files, and remove those of the last build. Any other file in the folder is left alone."""
    listing = folder / CONTENTS
    earlier = set(listing.read_text(encoding="utf-8").splitlines()) if listing.is_file() else set()
    present = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
    if foreign := sorted((present - earlier) & files.keys()):
        raise CourseError(f"{folder / foreign[0]} was not written by `course site`. Move it, or name another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    listing.write_text("\n".join(sorted(earlier | files.keys())), encoding="utf-8")
    for address, content in files.items():
        (folder / address).parent.mkdir(exist_ok=True)
        (folder / address).write_bytes(content)
    for address in (present & earlier) - files.keys():
        (folder / address).unlink()
        with suppress(OSError):  # Its folder goes with the last file in it.
            (folder / address).parent.rmdir()
    listing.write_text("\n".join(sorted(files)), encoding="utf-8")
