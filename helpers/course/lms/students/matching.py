"""Pair two lists of people, by the best evidence first, and only where the evidence allows one answer."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from helpers.course.errors import CourseError
from helpers.course.lms.text import name_key, printable

# A person has one id of each of these kinds, so two different ones are two people.
EXCLUSIVE = ("canvas", "moodle", "brightspace", "username")


def key(kind: str, value: str) -> str:
    """Write an id as `kind=value`, undoing what Brightspace (#) or a spreadsheet (.0, lost zeros) does to it."""
    value = printable(value).lstrip("#'").casefold()
    if number := re.fullmatch(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,]00?)?", value):
        value = re.sub(r"\D", "", number[1]).lstrip("0") or "0"
    return f"{kind}={value}"


def participant(assignment: str, number: str) -> str:
    """Return the key for Moodle's participant number, which holds for one assignment only."""
    return key(f"moodle/{assignment}", number)


@dataclass(eq=False)
class Identity:
    """Someone as a download, a sheet or the course knows them."""

    id: str
    name: str = ""
    keys: set[str] = field(default_factory=set)  # every known id, as `key` writes it
    spellings: set[str] = field(default_factory=set)  # other ways to write the name

    def of_kind(self, *kinds: str) -> set[str]:
        """Return the keys that start with one of these kinds."""
        return {each for each in self.keys if each.startswith(kinds)}

    def ids(self, *kinds: str) -> set[str]:
        """Return the ids of these kinds, without their `kind=`."""
        return {each.partition("=")[2] for each in self.of_kind(*kinds)}

    def names(self) -> set[str]:
        return {name_key(self.name)} - {""}

    def differs_from(self, other: "Identity", kinds: tuple[str, ...]) -> bool:
        """Whether both have ids of one of these kinds, and share none of that kind."""
        mine, theirs = self.of_kind(*kinds), other.of_kind(*kinds)
        shared = {each.partition("=")[0] for each in mine} & {each.partition("=")[0] for each in theirs}
        return bool(shared - {each.partition("=")[0] for each in mine & theirs})


Left = TypeVar("Left", bound=Identity)
Right = TypeVar("Right", bound=Identity)


class Pairing(Generic[Left, Right]):
    """Matches two lists of people in rounds. Each call of `by` pairs some of those who are still free."""

    def __init__(self, left: Iterable[Left], right: Iterable[Right]) -> None:
        self.left, self.right = list(left), list(right)
        self.pairs: dict[Left, Right] = {}
        self.ambiguous: dict[Left, list[Right]] = {}

    def free_right(self) -> list[Right]:
        paired = set(self.pairs.values())
        return [each for each in self.right if each not in paired]

    def by(
        self, left: Callable[[Left], set[str]], right: Callable[[Right], set[str]], unless: tuple[str, ...] = ()
    ) -> list[Left]:
        """Pair the free people who share a piece of evidence with each other and with nobody else.

        Args:
            left: Gives the evidence, such as ids or names, of someone in the left list.
            right: The same for the right list.
            unless: Kinds of id that rule out a pair if they differ.

        Returns:
            Those of the left list who were paired. Those with several candidates go into `ambiguous`.
        """
        holders = defaultdict(list)
        for each in self.free_right():
            for evidence in right(each):
                holders[evidence].append(each)
        options, claims = {}, defaultdict(list)
        for person in (each for each in self.left if each not in self.pairs and each not in self.ambiguous):
            found = dict.fromkeys(each for evidence in sorted(left(person)) for each in holders[evidence])
            options[person] = [each for each in found if not person.differs_from(each, unless)]
            for each in options[person]:
                claims[each].append(person)
        contested = {each for candidates in self.ambiguous.values() for each in candidates}
        for person, candidates in options.items():
            if len(candidates) == 1 and len(claims[candidates[0]]) == 1 and candidates[0] not in contested:
                self.pairs[person] = candidates[0]
            elif candidates:
                self.ambiguous[person] = candidates
        return [person for person in options if person in self.pairs]

    def by_kinds(self, *kinds: str, unless: tuple[str, ...] = ()) -> None:
        """Pair those who share an id of one of these kinds."""
        self.by(lambda person: person.of_kind(*kinds), lambda person: person.of_kind(*kinds), unless)

    def by_ids(self) -> None:
        self.by_kinds(*EXCLUSIVE)
        self.by_kinds("email", "login", unless=EXCLUSIVE)

    def by_names(self) -> list[Left]:
        """Pair by name as written, then by the other spellings that either side has."""
        unless = (*EXCLUSIVE, "email")
        return [
            *self.by(Identity.names, Identity.names, unless),
            *self.by(lambda person: person.spellings, Identity.names, unless),
            *self.by(Identity.names, lambda person: person.spellings, unless),
        ]


def read_matches(typed: Iterable[str]) -> dict[str, str]:
    """Parse the `--match ID=STUDENT` flags into a dictionary."""
    matches: dict[str, str] = {}
    for each in typed:
        theirs, _, student = (part.strip() for part in each.rpartition("="))
        if not theirs or not student:
            raise CourseError(f"--match {each} is not of the form ID=STUDENT, such as --match 731=jane-doe.")
        if matches.get(theirs, student) != student or (theirs not in matches and student in matches.values()):
            raise CourseError(
                f"--match {each} contradicts an earlier --match: one id is one student. "
                "Partners share their work through `course collect --groups FILE`."
            )
        matches[theirs] = student
    return matches
