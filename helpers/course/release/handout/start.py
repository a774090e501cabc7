"""Install what the course needs and open it in JupyterLab. Other options are passed to JupyterLab."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--conda", action="store_true", help="use the activated conda environment; install nothing")
    parser.add_argument("--no-lab", action="store_true", help="get everything ready, but do not open JupyterLab")
    args, lab_options = parser.parse_known_args()
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"This course needs Python 3.11 or later, and this is {sys.version.split()[0]}. See README.txt.")
    here = Path(__file__).resolve().parent
    if not (here / "kit").is_dir():
        sys.exit("start.py needs the files that came with it. Unpack the whole zip first, then run it from there.")

    work = here.parent / WORK_FOLDER
    for news in deliver(here / "originals", work):
        print(news)
    python = conda_python() if args.conda else install(here)
    link_kit(python, here / "kit")
    print(f"Your notebooks are in {work}", flush=True)
    return 0 if args.no_lab else open_lab(python, work, lab_options)


def deliver(originals: Path, work: Path) -> list[str]:
    """Copy new files to the work folder, and say what was done. A file that has been worked in is never touched."""
    record = work / ".delivered.json"
    try:
        delivered = json.loads(record.read_text(encoding="utf-8"))["files"]
    except (OSError, ValueError, KeyError):
        delivered = {}
    news = []
    for original in sorted(originals.rglob(f"*{ORIGINAL}")):
        name = original.relative_to(originals).with_suffix("").as_posix()
        target, version = work / name, fingerprint(original)
        if not target.exists():
            copy(original, target)
            news.append(f"New: {name}")
        elif version in (delivered.get(name), fingerprint(target)):
            pass
        elif fingerprint(target) == delivered.get(name):
            copy(original, target)
            news.append(f"Updated: {name}")
        else:
            beside = target.parent / "corrected" / f"{target.stem}-{version[:6]}{target.suffix}"
            if not beside.exists():
                copy(original, beside)
            news.append(f"Kept your {name}. Your instructor's corrected copy is {beside.relative_to(work)}")
        delivered[name] = version
    work.mkdir(exist_ok=True)
    record.write_text(json.dumps({"format": 1, "files": delivered}, indent=1), encoding="utf-8")
    return news


def fingerprint(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def copy(original: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(original, target)


def install(here: Path) -> Path:
    """The Python of the course's own environment. Once it is installed, no network is needed."""
    environment, requirements = here / ".venv", here / "requirements.txt"
    python = environment / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    installed = environment / "installed.txt"
    usable = python.exists() and installed.exists()
    if usable and fingerprint(installed) == fingerprint(requirements):
        return python
    print("Installing the course's packages. This takes a few minutes, the first time only.", flush=True)
    if not usable and subprocess.call([sys.executable, "-m", "venv", "--clear", environment]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, install python3-venv and try again.")
    if subprocess.call([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-r", requirements]):
        sys.exit("The packages could not be installed. Check your internet connection and run start.py again.")
    shutil.copyfile(requirements, installed)
    return python


def conda_python() -> Path:
    if subprocess.call([sys.executable, "-c", "import jupyterlab, ipywidgets, statsmodels"], stderr=subprocess.DEVNULL):
        sys.exit("This Python lacks the course's packages. Run `conda activate pca-student` first; see README.txt.")
    return Path(sys.executable)


def link_kit(python: Path, kit: Path) -> None:
    """Let that Python import the kit from where it lies, so that a later zip updates it."""
    # Every zip's files bear one date, so Python cannot tell by itself that a compiled copy is out of date.
    for compiled in list(kit.rglob("__pycache__")):
        shutil.rmtree(compiled, ignore_errors=True)
    write = (
        "import pathlib, sys, sysconfig; "
        "pathlib.Path(sysconfig.get_path('purelib'), 'pca-course-kit.pth').write_text(sys.argv[1])"
    )
    if subprocess.call([python, "-c", write, f"import sys; sys.path.insert(0, {str(kit)!a})"]):
        sys.exit(f"The kit could not be added to {python}. Delete the folder .venv, then run `python start.py`.")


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
