"""The students' zip: the chosen units, the kit, and the means to install them."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import helpers
from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, Course
from helpers.course.release.handout.start import ORIGINAL

TOP = "pca-course"
INSTRUCTORS_CODE = {"course", "reference"}
SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
EPOCH = (2000, 1, 1, 0, 0, 0)


def build_zip(course: Course, assignments: list[str]) -> Path:
    """Zip the released problem sets and their lectures into dist/. The same release gives the same bytes."""
    assignments = sorted(course.assignments(assignments))
    files = _instructions(course) | _kit()
    for assignment in assignments:
        files |= _unit(course, assignment)

    # The name says which units are inside, so that nobody hands out the whole course by mistake.
    path = course.root / "dist" / f"{TOP}-{'-'.join(name.split('-')[0] for name in assignments)}.zip"
    path.parent.mkdir(exist_ok=True)
    unfinished = path.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{TOP}/{name}", EPOCH)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return unfinished.replace(path)


def _instructions(course: Course) -> dict[str, bytes]:
    here = Path(__file__).parent / "handout"
    packages = (here / "requirements.txt").read_text(encoding="utf-8").split()
    # On conda-forge, plain matplotlib brings Qt with it.
    conda = [re.sub(r"^matplotlib\b(?!-)", "matplotlib-base", line) for line in ["python>=3.11", *packages]]
    environment = ["name: pca-student", "channels:", "  - conda-forge", "  - nodefaults", "dependencies:"]
    files = {
        "README.txt": (here / "README.txt").read_bytes(),
        "start.py": (here / "start.py").read_bytes(),
        "requirements.txt": _text(packages),
        "environment.yml": _text([*environment, *(f"  - {line}" for line in conda)]),
    }
    for licence in course.root.glob("LICENSE"):
        files[licence.name] = licence.read_bytes()
    return files


def _text(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _kit() -> dict[str, bytes]:
    package = Path(helpers.__file__).parent
    return {
        f"kit/helpers/{name.as_posix()}": (package / name).read_bytes()
        for name in _files(package)
        if name.parts[0] not in INSTRUCTORS_CODE
    }


def _unit(course: Course, assignment: str) -> dict[str, bytes]:
    paths = [course.release / assignment / name for name in _files(course.release / assignment)]
    if not any(path.suffix == ".ipynb" for path in paths):
        raise CourseError(f"{assignment} has not been released. Run `course release {assignment}`.")
    if number := re.match(r"ps(\d+)", assignment):
        paths += (course.release / LECTURES).glob(f"{int(number[1]):02}-*.ipynb")
    files = {}
    for path in paths:
        content = path.read_bytes()
        if secret := SECRET.search(content):
            raise CourseError(
                f"{path} holds “{secret[0].decode()}”, so it cannot go to students. Remove it and release again."
            )
        files[f"originals/{path.relative_to(course.release).as_posix()}{ORIGINAL}"] = content
    return files


def _files(folder: Path) -> Iterator[Path]:
    """The files in a folder, relative to it, without checkpoints, caches and editors' backups."""
    for path in folder.rglob("*"):
        name = path.relative_to(folder)
        if path.is_file() and not any(part.startswith((".", "__pycache__")) or part[-1] == "~" for part in name.parts):
            yield name
