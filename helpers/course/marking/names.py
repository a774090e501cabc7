"""Takes a student's own name out of what they wrote."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations

from anyascii import anyascii

from helpers.course.gradebook.students import Student

HIDDEN = "[name]"
SHORTEST = 5
MOST_WORDS = 4
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
BETWEEN_WORDS = re.compile(r"[\s,._-]{1,3}")
# Any email address, and the account in the path of a home folder.
ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@(?:[\w-]+\.)+[a-z]{2,}\b(?![(\[])")
ACCOUNT = re.compile(r"([/\\](?:Users|home)[/\\]+)[^/\\\n'\"]{1,40}(?=[/\\])")
# `X@fit.rotation` is a product of matrices. An address ends in a country's two letters, or in one of these.
DOMAIN = re.compile(r"\.(?:[a-z]{2}|com|edu|org|net|gov|info|example|invalid|test)$")


def name_hider(
    people: Iterable[Student], other_ids: Iterable[str], lms_names: Iterable[str], course_text: str
) -> Callable[[str], str]:
    """Make a function that hides whole names, ids and addresses. Half a name stays: “Ridge” may be part of the answer.

    Args:
        people: the student and their partners.
        other_ids: further ids of theirs, such as the one that they typed.
        lms_names: their names in the download. Canvas runs them together: `leeann` hides “Ann Lee”.
        course_text: the instructor's words, case-folded. What occurs there is not hidden.
    """
    spellings, names = set(other_ids), set(lms_names)
    for person in people:
        spellings |= {person.id, person.email or ""}
        if len(words := person.full_name.split()) > 1:
            spellings |= {person.full_name, f"{person.last_name} {person.first_name}", f"{words[0]} {words[-1]}"}
            names.add(f"{person.last_name} {person.first_name}")
    telling = [each for each in spellings if len(each) >= SHORTEST and each.casefold() not in course_text]
    ways = (r"[\s,_]+".join(map(re.escape, each.split())) for each in sorted(telling, key=len, reverse=True))
    pattern = re.compile(rf"(?<![^\W_])(?<!\d\.)(?:{'|'.join(ways) or '(?!)'})(?![^\W_])", re.IGNORECASE)
    squashed = {_letters(name) for name in names} - {""}

    def hide(text: str) -> str:
        text = ADDRESS.sub(lambda found: HIDDEN if DOMAIN.search(found[0]) else found[0], text)
        text = pattern.sub(HIDDEN, ACCOUNT.sub(rf"\1{HIDDEN}", text))
        for start, end in reversed(list(_spans_of_names(text, squashed))):
            if text[start:end].casefold() not in course_text:
                text = text[:start] + HIDDEN + text[end:]
        return text

    return hide


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", anyascii(text).lower())


def _spans_of_names(text: str, names: set[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of words that spells one of these names."""
    doubled = " ".join(name * 2 for name in names)
    words = [word for word in WORD.finditer(text) if _letters(word[0]) in doubled]
    end = 0
    for place, first in enumerate(words):
        run = [first]
        for word in words[place + 1 : place + MOST_WORDS]:
            if BETWEEN_WORDS.fullmatch(text, run[-1].end(), word.start()):
                run.append(word)
        while run and not any(_spells([word[0] for word in run], name) for name in names):
            run.pop()
        if run and first.start() >= end:
            yield first.start(), (end := run[-1].end())


def _spells(words: list[str], name: str) -> bool:
    """Whether the words are the whole name in some order, or are capitalised and lack only some of its parts."""
    parts = [_letters(word) for word in words]
    if len(parts) == 1:
        return len(parts[0]) == len(name) >= SHORTEST and parts[0] in name * 2
    is_like_a_name = all(word[0].isupper() and len(word) > 2 for word in words)
    return any(
        "".join(order) == name or (is_like_a_name and re.match(".*".join(order), name)) for order in permutations(parts)
    )
