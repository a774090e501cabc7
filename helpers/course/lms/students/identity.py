"""Decides whether each submitter is a known student, a new one, or ambiguous."""

import shlex
from dataclasses import dataclass, field

from helpers.course.errors import CourseError
from helpers.course.gradebook.submission_log import SubmissionLog
from helpers.course.lms.students.matching import EXCLUSIVE, Identity, Pairing, key
from helpers.course.lms.students.submitters import Submitter
from helpers.course.lms.text import student_id


@dataclass
class Identities:
    """What `identify` found: each submitter's student id, and how many were matched by name alone."""

    students: dict[Submitter, str] = field(default_factory=dict)
    ambiguous: dict[Submitter, list[str]] = field(default_factory=dict)  # the ids that each could have
    by_name: int = 0
    remarks: list[str] = field(default_factory=list)

    def choices(self) -> list[str]:
        """Return a line for each ambiguous submitter, with the flags that would settle who they are."""
        return [
            f"{person.shown}: " + " or ".join(f"--match {shlex.quote(f'{person.id}={id}')}" for id in [*ids, "NEW-ID"])
            for person, ids in self.ambiguous.items()
        ]


def identify(
    submitters: list[Submitter],
    known: dict[str, Identity],
    submission_log: SubmissionLog,
    assignment: str,
    matches: dict[str, str],
) -> Identities:
    """Match submitters with known students, by --match, then ids, then names. Those left over get a new id."""
    pairing = Pairing(submitters, known.values())
    _apply(matches, pairing, known)
    rematched = {submitter.own_key for submitter in pairing.pairs}  # Whoever had these ids loses them.
    pairing.by_kinds("anonymous", "folder")
    anonymous = {id for id, record in submission_log.get(assignment, {}).items() if record.anonymous}
    pairing.by(
        lambda person: person.of_kind("attachment"), lambda person: person.keys if person.id in anonymous else set()
    )
    pairing.by_ids()
    pairing.by(_own_ids, lambda person: {key("login", person.id)} | person.of_kind("login"), unless=EXCLUSIVE)
    # An instructor may type the LMS's numbers into a list.
    pairing.by(
        lambda typed: set() if typed.lms else typed.of_kind("login"),
        lambda person: {key("login", each) for each in person.ids("canvas", "brightspace", f"moodle/{assignment}=")},
    )
    named = pairing.by_names()
    with_namesake = {id for records in submission_log.values() for id, record in records.items() if record.has_namesake}
    for submitter in named:
        if submitter.has_namesake or pairing.pairs[submitter].id in with_namesake:
            pairing.ambiguous[submitter] = [pairing.pairs.pop(submitter)]

    found = Identities(by_name=sum(submitter in pairing.pairs for submitter in named))
    names = {name for person in known.values() for name in person.names()}
    taken = {id.casefold() for id in known} | {person.id.casefold() for person in pairing.pairs.values()}
    for submitter in submitters:
        if submitter in pairing.ambiguous:
            found.ambiguous[submitter] = sorted(person.id for person in pairing.ambiguous[submitter])
        elif student := pairing.pairs.get(submitter):
            found.students[submitter] = student.id
            if submitter.differs_from(student, ("email",)):
                found.remarks.append(
                    f"{submitter.shown} was filed as {student.id}, who had another e-mail address. "
                    f"If they are two people, collect again with --match {submitter.id}=NEW-ID."
                )
            elif submitter.differs_from(student, EXCLUSIVE) and not rematched & student.keys:
                found.remarks.append(
                    f"{submitter.shown} was filed as {student.id}, who had another id in the LMS. "
                    f"If they are partners, collect again with --match {submitter.id}=NEW-ID and --groups FILE."
                )
        else:
            found.students[submitter] = id = student_id(_natural_id(submitter, assignment), taken)
            taken.add(id)
            # Later downloads from these will have only the name to go by.
            if submitter.lms in ("moodle", "folder") and (submitter.has_namesake or submitter.names() & names):
                found.remarks.append(f"{submitter.shown} shares a name with another student, and is filed as {id}.")
    return found


def _apply(matches: dict[str, str], pairing: Pairing[Submitter, Identity], known: dict[str, Identity]) -> None:
    """Pair the submitters and students that --match names."""
    for theirs, student in matches.items():
        submitters = [submitter for submitter in pairing.left if submitter.id == theirs] or [
            submitter for submitter in pairing.left if key("", submitter.id) == key("", theirs)
        ]
        if len(submitters) != 1:
            raise CourseError(f"--match {theirs}={student}: nobody in this file has the id {theirs}.")
        person = known.get(student) or next((each for id, each in known.items() if id.lower() == student.lower()), None)
        if person is None and student_id(student) != student:
            raise CourseError(f"--match {theirs}={student}: a new student's id must be like {student_id(student)}.")
        if person and person in pairing.pairs.values():
            raise CourseError(f"--match names {person.id} twice: one id is one student.")
        pairing.pairs[submitters[0]] = person or Identity(student)


def _own_ids(submitter: Submitter) -> set[str]:
    """Return the ids that an instructor may have given this submitter in the gradebook."""
    if submitter.anonymous or submitter.lms == "moodle":
        return set()
    return {key("login", submitter.id), *([key("login", _natural_id(submitter, ""))] if submitter.id.isdigit() else [])}


def _natural_id(submitter: Submitter, assignment: str) -> str:
    """Make an id for a new student from what the LMS calls them."""
    if submitter.anonymous:
        return f"anon-{assignment.partition('-')[0]}-{submitter.id.removeprefix('anon_')}"
    if not submitter.attempts and (usernames := submitter.ids("username")):
        return min(usernames)
    if submitter.lms in ("canvas", "brightspace"):
        return f"{student_id(submitter.own_name)[:38]}-{submitter.id}"
    return submitter.own_name if submitter.lms == "moodle" else submitter.id
