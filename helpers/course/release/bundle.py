"""The students' zip: the chosen units, the student package, and the means to install them."""

import json
import re
import shutil
import zipfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from helpers.checks.libraries import GRADED_WITH
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import practice_name, read_notebook
from helpers.course.errors import CourseError
from helpers.course.files import write_whole, zipped
from helpers.course.folder import LECTURES, PRACTICE, Course
from helpers.course.release.contents import files_under, lecture_names
from helpers.course.release.handout.start import EDITIONS, ORIGINAL, PACKAGE_FILES, PACKAGE_FOLDER, PINS, fingerprint
from helpers.course.release.practice import REVIEW
from helpers.course.release.r_scripts import r_files
from helpers.course.sandbox.readable import PACKAGE, STUDENT_PACKAGE
from helpers.course.store.state import read_state, write_state
from helpers.course.store.transactions import in_transaction

TOP = "pca-course"
SECRET = re.compile(rb"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
HANDOUT = Path(__file__).parent / "handout"
# These show a notebook, and have no say in what an answer computes.
ANY_VERSION = ("ipywidgets", "jupyterlab")


def build_zip(course: Course, assignments: list[str]) -> Path:
    """Zip the released problem sets and their lectures into dist/. The same release gives the same bytes."""
    assignments = assignments and sorted(course.assignments(assignments))  # It refuses an exam.
    student_package, originals = student_package_files(), released_files(course, assignments)
    files = _instructions(course) | {
        EDITIONS: editions(course, originals | {PACKAGE_FILES: b"".join(student_package.values())})
    }
    files |= {f"{PACKAGE_FOLDER}/helpers/{name}": content for name, content in student_package.items()}
    files |= {f"originals/{name}{ORIGINAL}": content for name, content in originals.items()}
    path = course.root / "dist" / f"{name_for(course, assignments)}.zip"
    write_whole(path, zipped({f"{TOP}/{name}": content for name, content in files.items()}))
    return path


def remove_outdated_zips(course: Course) -> list[Path]:
    """Delete the zips in dist/ that hold a set which the course no longer hands out, and return their paths."""
    removed, current = [], {LECTURES, PRACTICE, *course.assignments()}
    for path in sorted((course.root / "dist").glob(f"{TOP}-*.zip")):
        with suppress(zipfile.BadZipFile):
            with zipfile.ZipFile(path) as archive:
                folders = set(re.findall(rf"(?m)^{TOP}/originals/([^/\n]+)/", "\n".join(archive.namelist())))
            if folders - current:
                path.unlink()
                shutil.rmtree(path.with_name(f"{path.stem}-standalone"), ignore_errors=True)
                removed.append(path)
    return removed


def name_for(course: Course, assignments: list[str]) -> str:
    """Return the zip's name. It lists the units, so that nobody hands out the whole course by mistake."""
    return "-".join([TOP, *map(course.short_name, sorted(assignments))])


def _instructions(course: Course) -> dict[str, bytes]:
    """Return the files at the top of the zip: the README, start.py, the lists of packages and the licence."""
    files = {name: (HANDOUT / name).read_bytes() for name in ("README.txt", "start.py", "requirements.txt")}
    files |= {PINS: pins(), "environment.yml": conda_environment()}
    for licence in course.root.glob("LICENSE"):
        files[licence.name] = licence.read_bytes()
    return files


def student_package_files() -> dict[str, bytes]:
    """The part of `helpers` that students get, by path within the package."""
    paths = {
        name: path for name, path in sorted(files_under(PACKAGE).items()) if name.partition("/")[0] in STUDENT_PACKAGE
    }
    return {name: path.read_bytes() for name, path in paths.items()} | {f"checks/{GRADED_WITH.name}": pins()}


def released_files(course: Course, assignments: list[str]) -> dict[str, bytes]:
    """Return what students get with these sets, by path within release/. A file with a solution is refused."""
    paths = [course.release / LECTURES / name for name in lecture_names(course, assignments)]
    for lecture in [path for path in paths if path.suffix == ".ipynb" and path.is_file()]:
        with_r = (course.release / LECTURES / name for name in r_files(read_notebook(lecture), lecture.name))
        paths += [path for path in with_r if path.is_file()]
    for assignment in assignments:
        problem_set = read_problem_set(course, assignment)
        names = [*(notebook.file_name for notebook in problem_set.each_notebook), *problem_set.files]
        paths += [course.release / assignment / name for name in names]
        if (course.release / (practice := practice_name(assignment))).is_file():
            paths += [course.release / practice.parent / name for name in (practice.name, *problem_set.files)]
            paths += [path for path in [course.release / REVIEW] if path.is_file()]
    files = {}
    for path in paths:
        if not path.is_file():
            raise CourseError(f"{path.relative_to(course.release)} has not been released. Run `course release`.")
        content = path.read_bytes()
        if secret := SECRET.search(content):
            raise CourseError(
                f"{path} holds “{secret[0].decode()}”, so it cannot go to students. Remove it and release again."
            )
        files[path.relative_to(course.release).as_posix()] = content
    return files


def editions(course: Course, contents: dict[str, bytes]) -> bytes:
    """Add these contents to the history. Returns editions.json, which lists each file's hashes, oldest first."""
    known = read_state(course, "editions")
    for name, content in contents.items():
        if (latest := fingerprint(content)) not in known.setdefault(name, [])[-1:]:
            known[name].append(latest)
    in_transaction(course, lambda book: write_state(book.db.connection(), "editions", known))
    return json.dumps({"format": 1, "files": {name: known[name] for name in sorted(contents)}}, indent=1).encode()


def lowest_versions() -> dict[str, str]:
    return dict(line.split(">=") for line in (HANDOUT / "requirements.txt").read_text(encoding="utf-8").split())


def graded_versions() -> dict[str, str]:
    return {name: version(name).partition("+")[0] for name in lowest_versions() if name not in ANY_VERSION}


def pins() -> bytes:
    return "".join(f"{name}=={graded}\n" for name, graded in graded_versions().items()).encode()


def conda_environment() -> bytes:
    """Return environment.yml. The graded versions are upper limits, in case conda lacks exactly those."""
    ceilings = {name: f",<={graded}" for name, graded in graded_versions().items()}
    packages = [f"{name}>={lowest}{ceilings.get(name, '')}" for name, lowest in lowest_versions().items()]
    # On conda-forge, plain matplotlib brings Qt with it.
    lines = [f"  - {re.sub('^matplotlib', 'matplotlib-base', line)}" for line in ["python>=3.11", *packages]]
    head = ["name: pca-student", "channels:", "  - conda-forge", "  - nodefaults", "dependencies:"]
    return "".join(f"{line}\n" for line in [*head, *lines]).encode()
