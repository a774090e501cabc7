"""Erases a student from a class folder.

The files go first and the gradebook's rows last. So a run that is killed leaves the student known, and the next
run finishes the job.
"""

import html
import json
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook

from helpers.course.errors import CourseError
from helpers.course.files import delete, write_whole, zipped
from helpers.course.folder import CONFIG_FILE, STATE, Course
from helpers.course.gradebook.erasure import compact, erase, pass_on
from helpers.course.gradebook.lateness import read_due_dates, set_extension
from helpers.course.gradebook.students import read_students
from helpers.course.gradebook.submission_log import groups_in, read_submission_log
from helpers.course.lms.sheets.sheet import Sheet
from helpers.course.lms.sheets.table import as_csv
from helpers.course.lms.students.matching import Identity, key
from helpers.course.lms.students.roster import class_list, id_hashes, lasting_ids
from helpers.course.lms.text import first_and_last, squashed
from helpers.course.store.state import write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import COLLECTED, digest

REDACTED = "[removed]"
LARGEST_SEARCHED = 200 * 2**20
# A picture's code spells any short word by chance. In JSON, a letter may stand as \u00e9 and a line's end as \n.
PICTURE_OR_ESCAPE = re.compile(r"[A-Za-z0-9+/]{200,}|\\[nt]|\\u([0-9a-f]{4})")


class Removal:
    """Plans the removal of one student. Nothing changes before `run`. The caller holds the course lock."""

    def __init__(self, course: Course, student: Identity) -> None:
        self.course, self.student = course, student
        log = read_submission_log(course)
        classmates = [each for id, each in class_list(course).items() if id != student.id]
        self._hashes = dict.fromkeys(id_hashes(student) - id_hashes(*classmates), digest(student.id))
        self._keys = {key("login", student.id), *student.keys}.difference(*(each.keys for each in classmates))
        names = [each[student.id].name for each in log.values() if student.id in each]
        names += [each.full_name for id, each in read_students(course).items() if id == student.id]
        self._find_spellings(_spellings(student, *names), classmates)
        # By assignment: the others in the student's group, and the one under whom its work will be filed.
        self.partners = {
            assignment: others
            for assignment in log
            for members in groups_in(log, assignment).values()
            if student.id in members and (others := [each for each in members if each != student.id])
        }
        self.heirs = {
            assignment: heir
            for assignment in self.partners
            if log[assignment][student.id].current or (course.submitted / student.id / assignment).is_dir()
            if (heir := self._heir(assignment))
        }
        own = {path.name for path in _children(course.submitted / student.id, course.feedback / student.id)}
        self.assignments = sorted(own | self.partners.keys())
        self.folders, self.pages = self._own_folders(), self._pages()
        self.sheets = {path: rows for path in self._files(".csv", ".xls") if (rows := self._without_student(path))}

    def _find_spellings(self, spellings: set[str], classmates: list[Identity]) -> None:
        """Choose the spellings to redact. One that a classmate or the course's text has too is left, as `ambiguous`."""
        others = "\n".join(spelling for each in classmates for spelling in _spellings(each))
        texts = [others, *(path.read_text("utf-8", "replace") for path in self.course.source.glob("*/*.ipynb"))]
        text = _plain("\n".join(texts)).lower()
        self.ambiguous = sorted(each for each in spellings if _core(each) in text and _pattern({each}).search(text))
        spellings = spellings.difference(self.ambiguous)
        self._pattern, self._cores = _pattern(spellings), {_core(each).encode() for each in spellings}

    def _heir(self, assignment: str) -> str:
        """Return a partner who shares the student's work. If that is gone, a killed run has moved it to one."""
        is_here = (self.course.submitted / self.student.id / assignment).is_dir()
        fitting = (
            id for id in self.partners[assignment] if (self.course.submitted / id / assignment).is_dir() != is_here
        )
        return next(fitting, "")

    def _own_folders(self) -> list[Path]:
        course, id = self.course, self.student.id
        folders = [parent / id for parent in (course.submitted, course.autograded, course.feedback)]
        folders += [parent / id for parent in _children(course.attempts)]
        folders += [path for path in _children(self._exchange / "inbound") if path.name.startswith(f"{id}+")]
        return [path for path in (*folders, *(course.root / STATE).glob("collecting-*")) if path.exists()]

    @property
    def _exchange(self) -> Path:
        return Path(self.course.root, self.course.config.Exchange.get("root", "exchange"), self.course.course_id)

    def _pages(self) -> list[Path]:
        """Return the files that `course` wrote and can write again, and that hold something of the student's."""
        root = self.course.root
        pages = {*_children(root / "reports")}
        for assignment in self.assignments:  # An assistant's page holds answers, though no names.
            pages |= {*root.glob(f"uploads/{assignment}-feedback.zip"), *root.glob(f"marking/{assignment}-*.html")}
            pages |= {*(self.course.feedback / id / assignment for id in self.partners.get(assignment, ()))}
        for path in [*self.course.feedback.glob("*/*/*"), *_children(self._exchange / "feedback")]:
            if not path.is_relative_to(self.course.feedback / self.student.id) and self._is_in(path):
                is_ours = path.is_relative_to(self.course.feedback)
                pages |= {path.parent, root / "uploads" / f"{path.parent.name}-feedback.zip"} if is_ours else {path}
        others = _children(root / "uploads", root / "marking", root / "solutions")
        pages |= set(filter(self._is_in, [*others, root / ".nbgrader.log"]))
        return sorted(path for path in pages if path.exists())

    def plan(self) -> list[str]:
        """Return what `run` will do, a line for each step."""
        lines = ["erases their marks, comments and history, and their name in the rest of the gradebook"]
        lines += [f"keeps the work and marks of {name} for {', '.join(ids)}" for name, ids in self.partners.items()]
        lines += [f"deletes {self._shown(path)}" for path in (*self.folders, *self.pages)]
        lines += [f"takes their rows and name out of {self._shown(path)}" for path in self.sheets]
        return lines + [f"takes the old gradebook out of {self._shown(path)}" for path in self._backups()]

    def commands(self) -> list[str]:
        """Return the commands that write the deleted pages again."""
        found = set()
        for path in self.pages:
            if path.parent.name == "reports":
                found.add("course report")
            elif path.is_relative_to(self.course.feedback) or path.name.endswith("-feedback.zip"):
                found.add(f"course feedback {path.name.removesuffix('-feedback.zip')}")
            elif path.parent.name == "marking":
                found |= {
                    f"course mark {name} --share NAME…" for name in self.assignments if path.name.startswith(name)
                }
        return sorted(found)

    def run(self) -> None:
        def finish(book: Gradebook) -> None:
            erase(book, self.student.id, self._keys, self._redacted)
            write_state(book.db.connection(), "removed", self._hashes)

        for path in self.pages:
            delete(path)
        for assignment, partners in self.partners.items():  # One member's extension holds for the group.
            dates, members = read_due_dates(self.course, assignment), [self.student.id, *partners]
            for member in members if dates.of(members) != dates.due else ():
                set_extension(self.course, assignment, member, dates.of(members))
        for assignment, heir in self.heirs.items():
            self._move(assignment, heir)
            in_transaction(self.course, partial(pass_on, assignment=assignment, student=self.student.id, partner=heir))
        for path in self.folders:
            try:
                delete(path)
            except PermissionError:  # On a hub, a submission in the exchange belongs to the student's account.
                if not path.is_relative_to(self._exchange):
                    raise
        for path, content in self.sheets.items():
            write_whole(path, content)
        for path in self._backups():
            with zipfile.ZipFile(path) as backup:
                kept = {name: backup.read(name) for name in backup.namelist() if _is_course_file(name)}
            write_whole(path, zipped(kept), mode=0o600)
        for path in (each for each in self.course.submitted.rglob(COLLECTED) if self._is_in(each)):
            with suppress(ValueError):
                write_whole(path, json.dumps(self._redacted(json.loads(path.read_bytes())), indent=1))
        in_transaction(self.course, finish)
        compact(self.course)

    def _move(self, assignment: str, heir: str) -> None:
        """File a group's work and its earlier attempts under a partner. submitted/ comes last, for `_heir`."""
        attempts = self.course.attempts / assignment
        moves = [(path, attempts / heir / path.name) for path in _children(attempts / self.student.id)]
        for parent in (self.course.autograded, self.course.submitted):
            moves.append((parent / self.student.id / assignment, parent / heir / assignment))
        for old, new in moves:
            if old.exists():
                delete(new)  # at most a copy of the same attempt, or the graded form of work that was replaced
                new.parent.mkdir(parents=True, exist_ok=True)
                old.rename(new)

    def _backups(self) -> list[Path]:
        found = []
        for path in self.course.root.glob("backups/before-format-*.zip"):
            with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as backup:
                is_named = self.student.id.lower() in self.ambiguous or self._is_in(path)
                if is_named and not all(map(_is_course_file, backup.namelist())):
                    found.append(path)
        return found

    def _without_student(self, path: Path) -> bytes | None:
        """Return an export or a sheet without the student, or None if it does not name them or is no such file."""
        try:
            sheet = Sheet(path)
        except CourseError:
            return None
        if sheet.columns["group"] and not sheet.lms:  # A row may name partners too.
            return None
        theirs = {
            row.line.number for row in sheet.people("") if row.keys & self._keys or self._pattern.fullmatch(row.name)
        }
        rows = [self._redacted(line.cells) for line in sheet.table.lines if line.number not in theirs]
        return None if rows == [line.cells for line in sheet.table.lines] else as_csv(rows, like=sheet.table)

    def _redacted(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {name: self._redacted(each) for name, each in value.items()}
        if isinstance(value, list):
            return list(map(self._redacted, value))
        return self._pattern.sub(REDACTED, value) if isinstance(value, str) else value

    def search(self) -> list[str]:
        """Return every file in the class folder that names the student, and any folder that was not deleted."""
        return [self._shown(path) for path in (*filter(self._is_in, self._files()), *filter(Path.exists, self.folders))]

    def _files(self, *suffixes: str) -> Iterator[Path]:
        """Yield every file. With `suffixes`, yield only those, and none of the course's or of students' work."""
        course = self.course
        skipped = (course.source, course.release, course.submitted, course.autograded) if suffixes else ()
        for parent, folders, names in os.walk(course.root):
            folders[:] = sorted(
                name
                for name in folders
                if name != ".git"
                and Path(parent, name) not in skipped
                and not Path(parent, name, "pyvenv.cfg").exists()
            )
            paths = (Path(parent, name) for name in sorted(names) if name.lower().endswith(suffixes or ""))
            yield from (path for path in paths if not path.is_symlink())

    def _is_in(self, path: Path) -> bool:
        """Tell whether a file names the student. A zip is searched entry by entry."""
        if not path.is_file():
            return False
        if self._pattern.search(path.name):
            return True
        with suppress(OSError, RuntimeError, zipfile.BadZipFile):
            if not zipfile.is_zipfile(path):
                return path.stat().st_size < LARGEST_SEARCHED and self._is_in_text(path.read_bytes())
            with zipfile.ZipFile(path) as archive:
                entries = (each for each in archive.infolist() if each.file_size < LARGEST_SEARCHED)
                contents = (f"{each.filename}\n".encode() + archive.read(each) for each in entries)
                return any(self._is_in_text(each) for each in contents)
        return False

    def _is_in_text(self, content: bytes) -> bool:
        if content.startswith((b"\xff\xfe", b"\xfe\xff")):
            content = content.decode("utf-16", "replace").encode()
        lowered = content.lower()  # A plain search is many times quicker than the pattern, and rules most files out.
        is_possible = any(core in lowered for core in self._cores)
        return is_possible and bool(self._pattern.search(_plain(content.decode(errors="replace"))))

    def _shown(self, path: Path) -> str:
        return (path.relative_to(self.course.root) if path.is_relative_to(self.course.root) else path).as_posix()


def _spellings(person: Identity, *other_names: str) -> set[str]:
    """Return a person's ids and addresses, and their full name in both orders and as Canvas runs it together."""
    found = {person.id, *lasting_ids(person)}
    for first, last in map(first_and_last, (person.name, *other_names)):
        found |= {f"{first} {last}".strip(), f"{last} {first}".strip(), squashed(last + first)}
    return {each.lower() for each in found if each}


def _pattern(spellings: set[str]) -> re.Pattern[str]:
    """Match any of these as whole words, but not as digits of a decimal number."""
    ways = (r"[\s,_]+".join(map(re.escape, each.split())) for each in sorted(spellings, key=len, reverse=True))
    return re.compile(rf"(?<![^\W_])(?<!\d\.)(?:{'|'.join(ways) or '(?!)'})(?![^\W_]|\.\d)", re.IGNORECASE)


def _core(spelling: str) -> str:
    """Return the longest part that no encoding or escape changes."""
    return str(max(re.findall("[a-z0-9]+", spelling), key=len, default=""))


def _plain(text: str) -> str:
    return html.unescape(PICTURE_OR_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else " ", text))


def _is_course_file(name: str) -> bool:
    return name == CONFIG_FILE or name.startswith("source/")


def _children(*folders: Path) -> list[Path]:
    return [path for folder in folders if folder.is_dir() for path in sorted(folder.iterdir())]
