"""A scratch course, and the two commands as an instructor types them."""

import csv
import io
import json
import zipfile
from argparse import ArgumentParser
from dataclasses import replace
from itertools import count

import nbformat

from helpers.course import nbgrader_plugins
from helpers.course.cli import collect as collect_command
from helpers.course.cli import export as export_command
from helpers.course.folder import Course

PS1, PS2 = "ps1-collinearity", "ps2-pca-by-hand"


def notebook(text="", assignment=PS2):
    cell = nbformat.v4.new_code_cell(f"# {assignment}\n{text}", id="answer")
    cell.metadata.nbgrader = {"grade": True, "solution": False, "locked": True, "points": 10, "grade_id": "answer"}
    cell.metadata.nbgrader["schema_version"] = 3
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}).encode()


def zipped(entries):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in entries.items():
            info = name if isinstance(name, zipfile.ZipInfo) else zipfile.ZipInfo(name, (2026, 10, 9, 12, 0, 0))
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and (path.read_bytes(), path.stat().st_mtime_ns)
        for path in folder.rglob("*")
    }


class Instructor:
    def __init__(self, folder, capsys):
        self.folder, self.capsys, self.out = folder, capsys, ""
        self.numbers = count()
        root = folder / "course"
        for assignment in (PS1, PS2):
            (root / "source" / assignment).mkdir(parents=True)
            (root / "source" / assignment / f"{assignment}.ipynb").write_bytes(notebook(assignment=assignment))
        (root / "nbgrader_config.py").write_text('c = get_config()\nc.Course.timezone = "Europe/Brussels"\n')
        self.course = Course(root)

    def file(self, content, suffix=".csv"):
        path = self.folder / f"file-{next(self.numbers)}{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, command, *arguments):
        parser = ArgumentParser()
        command.add_arguments(parser)
        code = command.run(self.course, parser.parse_args(list(map(str, arguments))))
        self.out = self.capsys.readouterr().out
        return code

    def collect(self, download, *flags, assignment=PS2):
        path = self.file(zipped(download), ".zip") if isinstance(download, dict) else download
        return self.run(collect_command, assignment, path, *flags)

    def export(self, *arguments):
        self.code = self.run(export_command, *arguments, "-o", self.folder / "out.csv")
        return (self.folder / "out.csv").read_bytes()

    def fill(self, sheet, *arguments):
        return self.export(*arguments, "--into", self.file(sheet) if isinstance(sheet, str | bytes) else sheet)

    def grades(self, sheet, *arguments):
        """Export into a comma-separated sheet, and return the upload's last column by its second."""
        _, *rows = csv.reader(io.StringIO(self.fill(sheet, *arguments).decode()))
        return {row[1]: row[-1] for row in rows}

    def plain(self, *arguments):
        return list(csv.DictReader(io.StringIO(self.export(*arguments).decode())))

    def pretend(self, monkeypatch, scores, **fields):
        """Give students scores without running their notebooks: `scores` is by id, or by assignment and id."""
        from helpers.course.gradebook.status import outcomes

        def scored(outcome):
            score = scores.get((outcome.assignment, outcome.student), scores.get(outcome.student))
            if score is None or outcome.status == "missing":
                return outcome
            return replace(outcome, **{"status": "graded", "score": score, "notes": (), **fields})

        for module in (export_command, nbgrader_plugins):
            monkeypatch.setattr(module, "outcomes", lambda *which: list(map(scored, outcomes(*which))))

    def students(self, assignment=PS2):
        return sorted(path.parent.name for path in self.course.submitted.glob(f"[!.]*/{assignment}"))

    def names(self):
        with self.course.gradebook() as book:
            return {student.id: (student.first_name, student.last_name) for student in book.students}

    def work(self, student, assignment=PS2):
        return (self.course.submitted / student / assignment / f"{assignment}.ipynb").read_bytes()

    def files(self, student):
        folder = self.course.submitted / student / PS2
        found = {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}
        return sorted(found - {"collected.json"})

    def facts(self, student):
        return json.loads((self.course.submitted / student / PS2 / "collected.json").read_text())

    def time(self, student):
        return (self.course.submitted / student / PS2 / "timestamp.txt").read_text()[:19]

    def earlier(self, student):
        return [
            path.read_bytes()
            for path in sorted(self.course.root.glob(f"submitted/.attempts/{PS2}/{student}/*/*.ipynb"))
        ]
