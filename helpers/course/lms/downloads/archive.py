"""Reads a download, zip or folder, and the zips inside it, without trusting a name or a size in it."""

import os
import re
import shutil
import stat
import time
import unicodedata
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from helpers.course.errors import CourseError

MB = 2**20
MAX_FILE_BYTES = 100 * MB
MAX_INNER_BYTES, MAX_INNER_FILES = 500 * MB, 5_000
MAX_BYTES, MAX_FILES = 4096 * MB, 100_000
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 20

CLUTTER = {"__macosx", ".ds_store", "thumbs.db", "desktop.ini", ".ipynb_checkpoints", "__pycache__", ".git", ".venv"}
DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
ONE_STUDENTS = re.compile(r"\.ipynb|\.(docx|odt)$", re.IGNORECASE)  # a zip that is no download
LINK = "it is a link or a device, not a file"

Parts = tuple[str, ...]


@dataclass(frozen=True)
class DownloadedFile:
    """A file of the download. A zip inside it counts as a folder, unless it cannot be opened."""

    parts: Parts
    file: Path | None = None
    refusal: str = ""
    dated: str = ""  # the file's own date: it tells an older download from a newer, and nothing about lateness

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def inside(self) -> Parts:
        """The part of the path that stays inside the download."""
        escapes = (n for n, part in enumerate(self.parts) if re.fullmatch(r"\.\.|[A-Za-z]:|", part))
        return self.parts[: next(escapes, len(self.parts))]


class TooMuch(Exception):
    """A zip inside the download is past its limits."""


class Budget:
    """The bytes and files that may still be unpacked."""

    def __init__(self, size: int, files: int) -> None:
        self.size, self.files = size, files
        self.refusal = f"it expands past the limit of {size // MB:,} MB or {files:,} files"

    def spend(self, size: int, files: int) -> bool:
        """Take these from the budget if it has enough, and tell whether it had."""
        if has_enough := size <= self.size and files <= self.files:
            self.size, self.files = self.size - size, self.files - files
        return has_enough


class Download:
    """The entries of `path`. What has to be unpacked goes into `scratch`, under names of our own."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.clutter = 0
        self._path, self._budget = path, Budget(MAX_BYTES, MAX_FILES)
        self._unpacked = (scratch / f"entry-{n}" for n in count())
        self.entries: list[DownloadedFile] = []
        for entry in self._read(path):
            self.entries += self._open(entry, Budget(MAX_INNER_BYTES, MAX_INNER_FILES), 1)

    def _read(self, path: Path) -> list[DownloadedFile]:
        if path.is_dir():
            return self._folder(path, ())
        if not path.is_file():
            raise CourseError(f"There is no file or folder {path}.")
        try:
            is_zip = path.suffix.lower() == ".zip" or zipfile.is_zipfile(path)
            if is_zip and not ONE_STUDENTS.search(path.name):
                return self._zip(path, ())
        except DAMAGED as error:
            raise CourseError(f"{path} is not a readable zip file ({error}). Download it again.") from error
        return [self._file(path.resolve(), (_composed(path.name),))]

    def _spend(self, size: int, files: int) -> None:
        if not self._budget.spend(size, files):
            raise CourseError(f"{self._path} is refused: {self._budget.refusal}. Collect it in parts.")

    def _is_clutter(self, parts: Parts) -> bool:
        found = any(part.casefold() in CLUTTER or part.startswith("._") for part in parts)
        self.clutter += found
        return found

    def _folder(self, folder: Path, above: Parts) -> list[DownloadedFile]:
        entries = []
        for path in sorted(folder.iterdir()):
            parts = (*above, _composed(path.name))
            self._spend(0, 1)
            if self._is_clutter(parts):
                continue
            try:
                if path.is_dir() and not path.is_symlink() and not _path_fault(parts):
                    entries += self._folder(path, parts)
                else:
                    entries.append(self._file(path, parts))
            except OSError as error:  # Such as a path that is too long for Windows.
                entries.append(DownloadedFile(parts, refusal=f"it cannot be opened ({error.strerror})"))
        return entries

    def _file(self, path: Path, parts: Parts) -> DownloadedFile:
        status = path.lstat()
        fault = _path_fault(parts) or (_size_fault(status.st_size) if stat.S_ISREG(status.st_mode) else LINK)
        if fault or not os.access(path, os.R_OK):
            return DownloadedFile(parts, refusal=fault or "it may not be read")
        self._spend(status.st_size, 0)
        return DownloadedFile(parts, path, dated=_dated(time.localtime(status.st_mtime)[:6]))

    def _zip(self, path: Path, above: Parts, inner: Budget | None = None) -> list[DownloadedFile]:
        with zipfile.ZipFile(path) as archive:
            named = [(info, _member_name(info)) for info in archive.infolist()]
            found = [(info, (*above, *_split(name))) for info, name in named if not name.endswith("/")]
            members = [(info, parts) for info, parts in found if _path_fault(parts) or not self._is_clutter(parts)]
            # zipfile never reads past a member's declared size, so the sum is a true bound.
            size = sum(info.file_size for info, _ in members if not _member_fault(info))
            if inner and not inner.spend(size, len(members)):
                raise TooMuch
            self._spend(size, len(members))
            return [self._member(archive, info, parts) for info, parts in members]

    def _member(self, archive: zipfile.ZipFile, info: zipfile.ZipInfo, parts: Parts) -> DownloadedFile:
        if fault := _path_fault(parts) or _member_fault(info):
            return DownloadedFile(parts, refusal=fault)
        file = next(self._unpacked)
        try:
            with archive.open(info) as packed, file.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)
        except DAMAGED:
            return DownloadedFile(parts, refusal="it is damaged")
        return DownloadedFile(parts, file, dated=_dated(info.date_time))

    def _open(self, entry: DownloadedFile, budget: Budget, depth: int) -> list[DownloadedFile]:
        """Replace a zip within the download by the files in it. Any other entry is returned as it is."""
        if not entry.file or not entry.path.lower().endswith(".zip"):
            return [entry]
        if depth > MAX_ZIP_DEPTH:
            return [replace(entry, refusal=f"it is nested past the limit of {MAX_ZIP_DEPTH} zips")]
        try:
            members = self._zip(entry.file, entry.parts, budget)
        except TooMuch:
            return [replace(entry, refusal=budget.refusal)]
        except DAMAGED:
            return [replace(entry, refusal="it is not a readable zip file")]
        inner = [each for member in members for each in self._open(member, budget, depth + 1)]
        return [replace(each, dated=entry.dated) for each in inner] or [replace(entry, refusal="it holds no work")]


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & 0x800:  # macOS and older Java write UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return _composed(name).replace("\\", "/")


def _split(name: str) -> list[str]:
    return [part for part in re.split("/+", name) if part != "."] or [""]


def _path_fault(parts: Parts) -> str:
    if DownloadedFile(parts).inside != parts:
        return "its path leads out of the download"
    return f"it lies past the limit of {MAX_FOLDER_DEPTH} folders deep" if len(parts) > MAX_FOLDER_DEPTH else ""


def _size_fault(size: int) -> str:
    return f"it is larger than the limit of {MAX_FILE_BYTES // MB} MB" if size > MAX_FILE_BYTES else ""


def _member_fault(info: zipfile.ZipInfo) -> str:
    if stat.S_ISLNK(info.external_attr >> 16):
        return LINK
    if info.flag_bits & 0x41:
        return "it is protected by a password"
    if info.header_offset < 0:
        return "it is damaged"
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot bound the others
        return "it is compressed by another method than Deflate"
    return _size_fault(info.file_size)


def _dated(fields: tuple[int, ...]) -> str:
    return "{:04}-{:02}-{:02} {:02}:{:02}".format(*fields)
