"""Students' text, made fit for comparing, for a path, for a terminal and for a spreadsheet."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache
from pathlib import PurePosixPath

from anyascii import anyascii

WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
MAX_ID_LENGTH = 60
MAX_FILE_NAME_BYTES = 120


def printable(text: str) -> str:
    """Return the text as one line in Unicode's composed form, without control characters."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    return "".join(c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c in "\u200c\u200d")


@cache
def words(text: str) -> str:
    """Return the words in lower case, without punctuation. Apostrophes vanish, as in an LMS's file names."""
    folded = re.sub("['’`ʼ]", "", unicodedata.normalize("NFKC", printable(text)).casefold())
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folded).split())


@cache
def squashed(text: str) -> str:
    """Return the letters and digits alone, in lower case."""
    return words(text).replace(" ", "")


def first_and_last(name: str) -> tuple[str, str]:
    """Split `Jane Doe` or `Doe, Jane`."""
    if "," in name:
        last, _, first = name.partition(",")
    else:
        first, _, last = name.strip().rpartition(" ")
    return first.strip(), last.strip()


@cache
def name_key(name: str) -> str:
    """Return a key that is equal for `Jane Doe` and `DOE, Jane`. `Wei Li` and `Li Wei` may be two people."""
    return words(" ".join(first_and_last(name)))


def is_test_student(name: str) -> bool:
    """Tell whether this is the made-up student whom Canvas adds for its student view."""
    return name_key(name) == "test student"


def student_id(text: str, taken: Collection[str] = ()) -> str:
    """Make an id that is safe in a path, a glob and a URL. It differs from the lower-case ids in `taken`."""
    plain = re.sub(r"[^a-z0-9._]+", "-", re.sub("['`]", "", anyascii(text).lower()))
    stem = re.sub(r"[-._]{2,}", "-", plain)[:MAX_ID_LENGTH].strip("-._") or "student"
    if WINDOWS_DEVICE.fullmatch(stem):
        stem = f"student-{stem}"
    return next(each for n in range(1, len(taken) + 2) if (each := stem if n == 1 else f"{stem}-{n}") not in taken)


def file_name(text: str) -> str:
    """Make a file name that is valid on any system, and keep its suffix."""
    name = PurePosixPath(re.sub(r'[<>:"/\\|?*]', "_", printable(text)).strip(" .") or "file")
    suffix = name.suffix if len(name.suffix) <= 12 else ""
    stem = name.name.removesuffix(suffix).encode()[:MAX_FILE_NAME_BYTES].decode(errors="ignore")
    return f"_{stem}{suffix}" if WINDOWS_DEVICE.fullmatch(name.name) else f"{stem}{suffix}"


def inert(text: str) -> str:
    """Escape text so that no spreadsheet takes it for a formula, even one that splits lines at semicolons."""
    return re.sub(r'(^|;)(?=[ "]*[-=+@＝＋－＠])', r"\1'", printable(text))


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def print_list(heading: str, lines: Collection[str]) -> None:
    if lines:
        print(f"\n{heading}")
        for line in lines:
            print(f"  {printable(line)}")
