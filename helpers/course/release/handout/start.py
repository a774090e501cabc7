"""Install what the course needs and open it in JupyterLab. Other options are passed to JupyterLab."""

from __future__ import annotations

import argparse
import hashlib
import io
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

OLDEST_PYTHON = (3, 11)
# Notebooks travel under a suffix that Jupyter does not open, so nobody works in a file that the next zip replaces.
ORIGINAL = ".original"
# Beside the unpacked folder, not in it: dragging a newer folder over an older one deletes the older on macOS.
WORK_FOLDER = "pca-course-work"
# For each file, and for the student package as a whole, the fingerprint of every edition up to this zip's.
EDITIONS = "editions.json"
PACKAGE_FILES = "(kit)"
# The folder that holds `helpers`. Students' environments point to it, so it keeps its name.
PACKAGE_FOLDER = "kit"
PINS = "graded-with.txt"
# Windows allows a path 259 characters, and the packages' own files take up to 200 of them.
LONGEST_WINDOWS_PREFIX = 55

OLDER_ZIP = (
    "This zip is older than one that you unpacked before. No notebook was put back to an earlier edition, "
    "but the checks may have been: unpack the newest zip here again."
)
NO_CONNECTION = "pip could not reach the internet. Check your connection"
# What pip prints, and what that means.
CAUSES = {
    r"Long Path|WinError 206|File name too long": "A path is too long. Move both folders to one with a shorter path",
    r"No space left|WinError 112|Disk quota": "The disk is full. Free about 1 GB",
    r"Retrying \(|ConnectionError|ProxyError|SSLError|timed out": NO_CONNECTION,
}


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A folder's name may have letters that the terminal lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--conda", action="store_true", help="use the activated conda environment; install nothing")
    parser.add_argument("--no-lab", action="store_true", help="get everything ready, but do not open JupyterLab")
    args, lab_options = parser.parse_known_args()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This course needs Python 3.11 or later, and this is {sys.version.split()[0]}. See README.txt.")
    here = Path(__file__).resolve().parent
    if not (here / PACKAGE_FOLDER).is_dir():
        sys.exit("start.py needs the files that came with it. Unpack the whole zip first, then run it from there.")

    work = here.parent / WORK_FOLDER
    for news in deliver(here / "originals", work):
        print(news)
    python = conda_python() if args.conda else install(here)
    link_package(python, here / PACKAGE_FOLDER)
    print(f"Your notebooks are in {work}", flush=True)
    if args.no_lab:
        print(f"As their kernel, choose {python}")
    return 0 if args.no_lab else open_lab(python, work, lab_options)


def deliver(originals: Path, work: Path) -> list[str]:
    """Copy new files to the work folder, and say what was done. A file that has been worked in is never touched."""
    record = work / ".delivered.json"
    delivered, seen = read_table(record, "files"), read_table(record, "editions")
    offered = read_table(originals.parent / EDITIONS, "files")
    older = {name for name, editions in offered.items() if is_earlier(editions, seen.get(name, []))}
    news = [OLDER_ZIP] if older else []
    for original in sorted(originals.rglob(f"*{ORIGINAL}")):
        name = original.relative_to(originals).with_suffix("").as_posix()
        if name not in older:
            news += deliver_file(original, work, name, delivered.get(name))
            delivered[name] = fingerprint(original.read_bytes())
    seen |= {name: editions for name, editions in offered.items() if name not in older}
    work.mkdir(exist_ok=True)
    record.write_text(json.dumps({"format": 1, "files": delivered, "editions": seen}, indent=1), encoding="utf-8")
    return news


def read_table(path: Path, key: str) -> dict:
    """Return one dictionary of a JSON file, or an empty one if the file is missing or damaged."""
    try:
        return dict(json.loads(path.read_text(encoding="utf-8"))[key])
    except (OSError, ValueError, KeyError, TypeError):
        return {}


def is_earlier(editions: list[str], seen: list[str]) -> bool:
    """Whether this zip's history of a file stops short of the history that an earlier run has seen."""
    return len(editions) < len(seen) and editions == seen[: len(editions)] and editions[-1:] != seen[-1:]


def deliver_file(original: Path, work: Path, name: str, delivered: str | None) -> list[str]:
    """Copy one file unless the student has worked in it, and say what was done. `delivered` is its last hash."""
    target, edition = work / name, fingerprint(original.read_bytes())
    present = fingerprint(target.read_bytes()) if target.exists() else None
    is_corrected = delivered not in (None, edition)
    # The last cell checks the copy that was saved last, so no blank one may appear beside a student's own.
    theirs = ([target] if present not in (None, delivered, edition) else []) or renamed_copies(target)
    if not theirs:
        if present == edition:
            return []
        copy(original, target)
        return [f"Updated: {name}" if present or is_corrected else f"New: {name}"]
    kept = f"Kept your {theirs[0].relative_to(work).as_posix()}."
    if edition not in (delivered, present):
        # The last cell of a problem set takes the highest number for the newest.
        earlier = (target.parent / "corrected").glob(f"*-correction-*{target.suffix}")
        numbers = [re.fullmatch(rf"{re.escape(target.stem)}-correction-(\d+)", path.stem) for path in earlier]
        number = 1 + max((int(found[1]) for found in numbers if found), default=0)
        aside = target.parent / "corrected" / f"{target.stem}-correction-{number}{target.suffix}"
        set_aside(original, aside)
        return [f"{kept} Your instructor's corrected copy is {aside.relative_to(work).as_posix()}"]
    aside = target.parent / "fresh" / target.name
    if not present and set_aside(original, aside):
        return [f"{kept} Should you need a fresh copy, it is {aside.relative_to(work).as_posix()}"]
    return []


def renamed_copies(target: Path) -> list[Path]:
    """Return the student's renamed copies of a problem set. They are known by the name in their last cell."""
    if target.suffix != ".ipynb":
        return []
    call = re.compile(rf"check_notebook\(\W+{re.escape(target.parent.name)}\W".encode())
    others = (path for path in sorted(target.parent.glob("*.ipynb")) if path != target and path.is_file())
    return [path for path in others if call.search(path.read_bytes())]


def set_aside(original: Path, aside: Path) -> bool:
    """Copy a file to where the student's own is not, with the data that a notebook reads. False if it is there."""
    if aside.exists():
        return False
    copy(original, aside)
    for other in original.parent.rglob(f"*{ORIGINAL}") if aside.suffix == ".ipynb" else ():
        beside = aside.parent / other.relative_to(original.parent).with_suffix("")
        if beside.suffix != ".ipynb" and not beside.exists():
            copy(other, beside)
    return True


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def copy(original: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(original, target)


def environment_for(here: Path, system: str = os.name) -> Path:
    """Return the folder for the virtual environment. On Windows, a long path moves it to the home folder."""
    usual = here / ".venv"
    is_too_deep = system == "nt" and len(str(usual)) > LONGEST_WINDOWS_PREFIX
    return Path.home() / ".pca-venv" if is_too_deep and not (usual / "installed.txt").exists() else usual


def install(here: Path) -> Path:
    """Make or update the course's environment, and return its Python. An up-to-date one needs no network."""
    environment, requirements = environment_for(here), here / "requirements.txt"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed, pins = environment / "installed.txt", (here / PINS).read_text(encoding="utf-8").split()
    wanted = requirements.read_text(encoding="utf-8").split() + pins
    usable = python.exists() and installed.exists()
    if usable and installed.read_text(encoding="utf-8").split() == wanted:
        return python
    print(f"Installing the course's packages into {environment}. This takes a few minutes.", flush=True)
    if not usable and subprocess.call([sys.executable, "-m", "venv", "--clear", environment]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv and try again.")
    complaint = install_closest(python, requirements, pins)
    if not complaint:
        installed.write_text("\n".join(wanted), encoding="utf-8")
    elif usable and cause_of(complaint) == NO_CONNECTION:
        print(f"{NO_CONNECTION} next time. Until then you work with the packages that you have.")
    else:
        advice = cause_of(complaint) or "pip's reason is above. Mend that, or use conda as README.txt says,"
        sys.exit(f"{complaint}\nThe packages could not be installed. {advice} and run start.py again.")
    return python


def install_closest(python: Path, requirements: Path, pins: list[str]) -> str:
    """Install each pinned version that is built for this Python, and another where not. Returns pip's complaint."""
    complaint = pip_install(python, requirements, pins)
    if not complaint or cause_of(complaint):
        return complaint
    if complaint := pip_install(python, requirements, []):
        return complaint
    kept: list[str] = []
    for pin in pins:
        complaint = pip_install(python, requirements, [*kept, pin])
        if cause_of(complaint):
            return complaint
        if complaint:
            print(f"Your work is graded with {pin}, which pip cannot install for this Python. You have another.")
        else:
            kept.append(pin)
    return ""


def pip_install(python: Path, requirements: Path, pins: list[str]) -> str:
    # Without a compiler, building an older numpy for a newer Python fails, and slowly.
    ready_built = [f"--only-binary={pin.partition('==')[0]}" for pin in pins]
    options = ["--quiet", "--disable-pip-version-check", "--prefer-binary", *ready_built, "-r", str(requirements)]
    command = [str(python), "-m", "pip", "install", *options, *pins]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, errors="replace")
    return (done.stderr.strip() or f"pip ended with code {done.returncode}.") if done.returncode else ""


def cause_of(complaint: str) -> str:
    return next((cause for signs, cause in CAUSES.items() if re.search(signs, complaint)), "")


def conda_python() -> Path:
    if subprocess.call([sys.executable, "-c", "import jupyterlab, ipywidgets, statsmodels"], stderr=subprocess.DEVNULL):
        sys.exit("This Python lacks the course's packages. Run `conda activate pca-student` first; see README.txt.")
    return Path(sys.executable)


def link_package(python: Path, folder: Path) -> None:
    """Let that Python import `helpers` from this folder, so that a later zip updates it."""
    # Every zip's files bear one date, so Python cannot tell by itself that a compiled copy is out of date.
    for compiled in list(folder.rglob("__pycache__")):
        shutil.rmtree(compiled, ignore_errors=True)
    write = (
        "import pathlib, sys, sysconfig; "
        "pathlib.Path(sysconfig.get_path('purelib'), 'pca-course-kit.pth').write_text(sys.argv[1])"
    )
    if subprocess.call([python, "-c", write, f"import sys; sys.path.insert(0, {str(folder)!a})"]):
        sys.exit(f"`helpers` could not be added to {python}. Make the environment anew, as the student's guide says.")


def open_lab(python: Path, work: Path, options: list[str]) -> int:
    environment = dict(os.environ, JUPYTER_PREFER_ENV_PATH="1")
    environment["PATH"] = os.pathsep.join([str(python.parent), environment.get("PATH", "")])
    print("Opening JupyterLab. Leave this window open while you work; press Ctrl+C twice here to stop.", flush=True)
    signal.signal(signal.SIGINT, lambda *_: None)  # JupyterLab answers Ctrl+C itself.
    return subprocess.call([python, "-m", "jupyterlab", *options], cwd=work, env=environment)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit("Stopped. Run start.py again to carry on.")
    except OSError as error:
        sys.exit(f"The course could not start: {error}")
