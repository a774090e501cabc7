"""A simulated term, with the commands of the instructor's guide as they are printed."""

import csv
import re
import shlex
import shutil
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import nbformat
import pytest

from helpers.course import cli
from helpers.course.assignment import simulate
from helpers.course.assignment.source import read_source, total_points
from helpers.course.cli import grade as grade_command
from helpers.course.folder import LECTURES, STATE, Course
from helpers.course.gradebook.status import outcomes
from helpers.course.grading.pool import Pool
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.sandbox.limits import Limits
from tests.units.local_run import COURSE

GUIDE = (COURSE.root / "docs/instructor/guide.md").read_text(encoding="utf-8")
COMMANDS = {line.partition("#")[0].strip() for line in re.findall(r"^course .*", GUIDE, re.MULTILINE)}
TESTED_ELSEWHERE = {"course mark ps1", "course update", "course update --check", "course release ps1 --standalone"}
NAMES = {"ann": "Ann Lee", "bob": "Bob Ray", "cy": "Cy Fox", "di": "Di Orr", "eve": "Eve Young"}
PEOPLE = {key: Person(name, id, time=datetime(2030, 3, 1)) for id, (key, name) in enumerate(NAMES.items(), 41)}


def test_the_guide_is_short_and_needs_one_program():
    assert len(GUIDE.split()) < 2000 and not re.search(r"(^|`)nbgrader \w", GUIDE, re.MULTILINE)


class Term:
    """The instructor's terminal, and a Canvas of which there are only the files."""

    def __init__(self, capsys):
        self.capsys, self.done = capsys, set()

    def do(self, command, code=0):
        assert command in COMMANDS or command.replace("ps2", "ps1") in COMMANDS
        self.done.add(command)
        assert cli.main(shlex.split(command)[1:]) == code, self.capsys.readouterr()
        return self.capsys.readouterr().out

    def next(self):
        return self.do("course status").splitlines()[-1].removeprefix("Next: ")

    def enrol(self, course, *keys):
        self.course, self.sets = course, course.assignments(["ps1", "ps2"])
        self.top = [total_points(read_source(course, name)) for name in self.sets]
        columns = {f"Problem set {n}": top for n, top in enumerate(self.top, 1)}
        write_sheet("canvas", columns, [PEOPLE[key] for key in keys], course.root / "gradebook.csv")

    def download(self, assignment, day=1, **work):
        people = [replace(PEOPLE[key], notebook=each, time=datetime(2030, 3, day)) for key, each in work.items()]
        write_download("canvas", assignment, people, self.course.root / "submissions.zip")

    def mark(self, assignment):
        """Give every open written answer its full points, as Formgrader does."""
        waiting = outcomes(self.course, assignment)
        with self.course.gradebook() as book:
            for each in waiting:
                for grade_id in each.unmarked:
                    grade = book.find_grade(grade_id, assignment, assignment, each.student)
                    grade.manual_score, grade.needs_manual_grade = grade.max_score, False
            book.db.commit()

    def give_back(self, name, code=0):
        """Return the upload's grades by first name."""
        self.do(f"course feedback {name}")
        self.do(f"course export {name} --into gradebook.csv -o filled.csv", code)
        _, *rows = csv.reader((self.course.root / "filled.csv").read_text(encoding="utf-8").splitlines())
        return {row[0].split()[-1].lower(): row[-1] for row in rows}


@pytest.mark.slow
def test_a_term_by_the_guide(tmp_path, monkeypatch, capsys, request):
    term = Term(capsys)
    (tmp_path / "pca-course").mkdir()
    monkeypatch.chdir(tmp_path / "pca-course")
    term.do("course init ../pca-class")
    monkeypatch.chdir(tmp_path / "pca-class")
    shutil.rmtree(f"source/{LECTURES}")  # Running them would take most of the time.
    with Path("nbgrader_config.py").open("a", encoding="utf-8") as settings:
        settings.write("c.Course.late_penalty = 0.1\n")
    term.enrol(course := Course("."), "ann", "bob", "cy", "di")
    (ps1, ps2), (top1, top2) = term.sets, (f"{top:g}" for top in term.top)
    pool = Pool(course, Limits(), jobs=1)  # One worker serves the whole term, as starting it takes seconds.
    request.addfinalizer(pool.close)
    monkeypatch.setattr(grade_command, "Pool", lambda *_: nullcontext(pool))
    term.do("course student import gradebook.csv")
    assert term.next() == "course release ps1"
    term.do("course release ps1")
    term.do('course due ps1 "2030-03-01 17:00"')
    term.do('course due ps1 "2030-03-04 17:00" --student "Ann Lee"')

    right, blank = nbformat.writes(simulate.answered(course, ps1)).encode(), next(course.release.glob(f"{ps1}/*.ipynb"))
    term.download(ps1, bob=blank.read_bytes(), cy=right)
    assert term.next().startswith("course collect ps1")
    term.do("course collect ps1 submissions.zip --sheet gradebook.csv")
    (course.root / "HW1 final (2).ipynb").write_bytes(right)
    term.do('course collect ps1 "HW1 final (2).ipynb" --student "Ann Lee" --time "2030-03-04 16:30"')
    term.do(term.next())
    assert term.next() == "course mark ps1"
    term.mark(ps1)
    assert term.give_back("ps1") == {"ann": top1, "bob": "0", "cy": top1}

    # Bob has read his feedback, and Cy uploads the wrong copy.
    term.download(ps1, day=2, bob=right, cy=blank.read_bytes())
    term.do("course collect ps1 submissions.zip --sheet gradebook.csv")
    assert "2 needs-review" in term.do("course grade ps1")
    term.mark(ps1)
    assert term.give_back("ps1", code=1) == {"ann": top1}
    term.do('course grade ps1 --accept "Bob Ray"')
    term.do('course grade ps1 --keep-earlier "Cy Fox"')
    assert term.give_back("ps1") == {"ann": top1, "bob": top1, "cy": top1}
    term.do("course report ps1")

    term.enrol(course, "ann", "bob", "cy", "eve")
    term.do("course student import gradebook.csv")
    term.do('course student excuse "Eve Young" ps1')
    term.do('course student withdraw "Di Orr"')
    assert term.give_back("ps1")["eve"] == "EX"
    term.do(term.next())
    assert "course release ps1 ps2" in term.done

    right = nbformat.writes(simulate.answered(course, ps2)).encode()
    term.download(ps2, day=8, bob=right, eve=right)
    (course.root / "groups.csv").write_text("Ann Lee, Bob Ray\n")
    term.do("course collect ps2 submissions.zip --sheet gradebook.csv --groups groups.csv")
    term.do("course grade ps2")
    term.mark(ps2)
    assert term.give_back("ps2") == {"ann": top2, "bob": top2, "eve": top2}
    table = term.do("course status")
    assert re.search(r"ps1 .* 3 of 3 [- ]+ done +done\nps2 .* 3 of 4 [- ]+ done +done\n", table)

    # .course/ holds nothing that cannot be made again: the pair and the class's own numbers are still there.
    page = next(course.feedback.glob(f"leeann-41/{ps2}/*.html"))
    written = page.read_text(encoding="utf-8")
    shutil.rmtree(STATE)
    assert term.do("course status") == table
    assert term.give_back("ps2")["ann"] == top2 and page.read_text(encoding="utf-8") == written

    term.do("course init ../pca-next-year --from .")
    assert COMMANDS - term.done == TESTED_ELSEWHERE
