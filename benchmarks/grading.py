"""Times `course grade` against stock `nbgrader autograde` on one simulated class, and checks that the scores agree.

python benchmarks/grading.py --size 100            both graders, and the floor
python benchmarks/grading.py --flatness 100 1000   time a submission and peak memory at two sizes
python benchmarks/grading.py --own-numbers         time with numbers for each student, against the standard ones
"""

import argparse
import json
import os
import random
import resource
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from nbgrader.api import Gradebook

from helpers.course.assignment import simulate
from helpers.course.assignment.numbers import remember_variant_assignment, variant_assignment_of
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.sync import sync_assignment
from helpers.course.new_class import copy_template
from helpers.course.sandbox.launch import REPEATABLE

SCRIPTS = Path(sysconfig.get_path("scripts"))
ENVIRONMENT = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"}
# Only the placeholder differs from nbgrader's defaults, so that stock sees the same release.
STOCK_CONFIG = 'c = get_config()\nc.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}\n'


@dataclass(frozen=True)
class Timing:
    size: int
    seconds: float
    cpu_seconds: float
    peak_mb: float

    @property
    def each(self) -> float:
        return self.seconds / self.size

    def __str__(self) -> str:
        return (
            f"{self.size:5d} in {self.seconds:6.1f} s: {self.each:.3f} s a submission "
            f"({self.cpu_seconds / self.size:.3f} s of processor time)"
        )


def new_class(folder: Path, name: str, size: int, numbers: str = "standard") -> tuple[Course, str]:
    """Each student makes up to three known mistakes, and adds a cell, so that no two submissions are alike."""
    with (copy_template(folder).root / CONFIG_FILE).open("a") as settings:
        settings.write(f'c.Course.numbers, c.Course.seed = "{numbers}", "benchmark"\n')
    course = Course(folder)
    [assignment] = course.assignments([name])
    remember_variant_assignment(course, assignment, variant_assignment_of(course, assignment))
    sync_assignment(course, assignment)
    chance = random.Random(0)
    for number in range(size):
        student = f"s{number:04d}"
        asked = [each for each in simulate.key_of(course, assignment, student).questions.values() if each.mistakes]
        wrong = chance.sample(asked, chance.randint(0, min(3, len(asked))))
        answers = {question.name: chance.choice(question.mistakes).answer for question in wrong}
        notebook = simulate.answered(course, assignment, answers, student)
        notebook.cells.append(nbformat.v4.new_code_cell(f"print('simulated student {number}')"))
        path = course.submitted / student / assignment / course.source_notebook(assignment).name
        path.parent.mkdir(parents=True)
        nbformat.write(notebook, path)
    return course, assignment


def stock_copy(course: Course, assignment: str, folder: Path, size: int) -> Course:
    shutil.copytree(course.source / assignment, folder / "source" / assignment)
    for student in sorted(course.submitted.glob("[!.]*"))[:size]:
        shutil.copytree(student, folder / "submitted" / student.name)
    (folder / "nbgrader_config.py").write_text(STOCK_CONFIG)
    generate = [SCRIPTS / "nbgrader", "generate_assignment", assignment]
    subprocess.run(generate, cwd=folder, check=True, capture_output=True, env=ENVIRONMENT)
    return Course(folder)


def timed(command: list, folder: Path, size: int, *, with_memory: bool = False) -> Timing:
    """Start-up is included. Memory is the sum over all processes, with shared pages counted once."""
    before, started, peak = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter(), 0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log, env=ENVIRONMENT)
        while process.poll() is None:
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=0.5)
            peak = max(peak, memory_of(process.pid) if with_memory else 0)
        seconds, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode()[-3000:])
    return Timing(size, seconds, sum(after[:2]) - sum(before[:2]), peak / 2**20)


def memory_of(pid: int) -> int:
    with suppress(psutil.Error):
        parent = psutil.Process(pid)
        usages = [process.memory_full_info() for process in (parent, *parent.children(recursive=True))]
        return sum(getattr(usage, "pss", usage.uss) for usage in usages)
    return 0


def scores(course: Course, assignment: str) -> dict[tuple[str, str], float | None]:
    with Gradebook(course.db_url, course.course_id) as book:
        entries = (each for submission in book.assignment_submissions(assignment) for each in submission.notebooks)
        return {(entry.student.id, grade.name): grade.auto_score for entry in entries for grade in entry.grades}


def floor(course: Course, assignment: str, size: int) -> float:
    """Seconds a submission for its cells and tests alone, figures drawn, in one warm process."""
    notebooks = sorted(course.autograded.glob(f"*/{assignment}/*.ipynb"))[:size]
    script = Path(__file__).with_name("grading_floor.py")
    environment = {**ENVIRONMENT, **REPEATABLE, "MPLBACKEND": "agg", "NBGRADER_EXECUTION": "autograde"}
    environment["PYTHONPATH"] = str(course.source / assignment)  # The tests import its key.
    return json.loads(subprocess.check_output([sys.executable, script, *notebooks], env=environment))


def compare(folder: Path, args: argparse.Namespace) -> int:
    course, assignment = new_class(folder / "ours", args.assignment, args.size)
    ours = timed([SCRIPTS / "course", "grade", assignment], course.root, args.size)
    print(f"course grade       {ours}", flush=True)
    again = timed([SCRIPTS / "course", "grade", assignment], course.root, args.size)
    print(f"nothing changed    {again}")
    print(f"the cells alone    {floor(course, assignment, 20):.3f} s a submission, on one core", flush=True)
    stock_size = min(args.stock_size or args.size, args.size)
    copy = stock_copy(course, assignment, folder / "stock", stock_size)
    stock = timed([SCRIPTS / "nbgrader", "autograde", assignment], copy.root, stock_size)
    print(f"nbgrader autograde {stock}")
    print(f"throughput         {stock.each / ours.each:.1f} times stock's, on {len(os.sched_getaffinity(0))} cores")
    expected, got = scores(copy, assignment), scores(course, assignment)
    differing = [key for key, score in expected.items() if got.get(key, -1) != score]
    print(f"scores             {len(expected) - len(differing)} of {len(expected)} agree", *differing[:10])
    return int(bool(differing) or not expected)


def flatness(folder: Path, args: argparse.Namespace) -> int:
    timings = []
    for size in args.flatness:
        course, assignment = new_class(folder / str(len(timings)), args.assignment, size)
        timings.append(timed([SCRIPTS / "course", "grade", assignment], course.root, size, with_memory=True))
        print(f"course grade {timings[-1]}, peak {timings[-1].peak_mb:.0f} MB", flush=True)
    small, large = timings
    changes = (large.each / small.each - 1, large.peak_mb / small.peak_mb - 1)
    print("time a submission {:+.0%}, peak memory {:+.0%}".format(*changes))
    return int(max(changes) > 0.2)


def own_numbers(folder: Path, args: argparse.Namespace) -> int:
    timings = []
    for numbers in ("standard", "student"):
        course, assignment = new_class(folder / numbers, args.assignment, args.size, numbers)
        timings.append(timed([SCRIPTS / "course", "grade", assignment], course.root, args.size))
        print(f"{numbers:8} numbers {timings[-1]}", flush=True)
    change = timings[1].each / timings[0].each - 1
    print(f"time a submission {change:+.0%}")
    return int(change > 0.2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=int, default=100, help="students in the class (default: 100)")
    parser.add_argument("--stock-size", type=int, help="time stock nbgrader on only this many of them")
    parser.add_argument("--flatness", type=int, nargs=2, metavar=("SMALL", "LARGE"), help="compare two class sizes")
    parser.add_argument("--own-numbers", action="store_true", help="compare with numbers for each student")
    parser.add_argument("--assignment", default="ps2")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return (flatness if args.flatness else own_numbers if args.own_numbers else compare)(Path(folder), args)


if __name__ == "__main__":
    sys.exit(main())
