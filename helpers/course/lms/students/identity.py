"""Decides whether each submitter is a known student, a new one, or ambiguous."""

from dataclasses import dataclass, field
from functools import partial

from helpers.course.errors import CourseError
from helpers.course.gradebook.submission_log import SubmissionLog
from helpers.course.lms.students.matching import EXCLUSIVE, Identity, Pairing, key
from helpers.course.lms.students.submitters import Submitter
from helpers.course.lms.text import first_and_last, squashed, student_id


@dataclass
class Identities:
    """What `identify` found: each submitter's student id, and how many were matched by name alone."""

    students: dict[Submitter, str] = field(default_factory=dict)
    ambiguous: dict[Submitter, list[str]] = field(default_factory=dict)  # the ids that each could have
    by_name: int = 0
    remarks: list[str] = field(default_factory=list)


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
    pairing.by(lambda person: person.of_kind("anonymous", "folder"))
    anonymous = {id for id, record in submission_log.get(assignment, {}).items() if record.anonymous}
    pairing.by(
        lambda person: person.of_kind("attachment"), lambda person: person.keys if person.id in anonymous else set()
    )
    pairing.by_ids()
    pairing.by(_own_ids, lambda person: {key("login", person.id)} | person.of_kind("login"), unless=EXCLUSIVE)
    pairing.by(_typed_ids, partial(_numbers, assignment=assignment))
    named = pairing.by_names()
    with_namesake = {id for records in submission_log.values() for id, record in records.items() if record.has_namesake}
    for submitter in submitters:
        if submitter in named and (submitter.has_namesake or pairing.pairs[submitter].id in with_namesake):
            pairing.ambiguous[submitter] = [pairing.pairs.pop(submitter)]

    found = Identities(by_name=sum(submitter in pairing.pairs for submitter in named))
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
            elif submitter.differs_from(student, EXCLUSIVE):
                found.remarks.append(
                    f"{submitter.shown} was filed as {student.id}, who had another id in the LMS. "
                    f"If they are partners, collect again with --match {submitter.id}=NEW-ID and --groups FILE."
                )
        else:
            found.students[submitter] = id = student_id(_natural_id(submitter, assignment), taken)
            taken.add(id)
            found.remarks += _namesake_remark(submitter, id, known)
    return found


def _apply(matches: dict[str, str], pairing: Pairing, known: dict[str, Identity]) -> None:
    """Pair the submitters and students that --match names."""
    for theirs, student in matches.items():
        submitters = [submitter for submitter in pairing.left if submitter.id == theirs] or [
            submitter for submitter in pairing.left if key("", submitter.id) == key("", theirs)
        ]
        if len(submitters) != 1:
            raise CourseError(f"--match {theirs}={student}: nobody in this download has the id {theirs}.")
        person = known.get(student) or next((each for id, each in known.items() if id.lower() == student.lower()), None)
        if person is None and student_id(student) != student:
            raise CourseError(f"--match {theirs}={student}: a new student's id must be like {student_id(student)}.")
        if person and person in pairing.pairs.values():
            raise CourseError(f"--match names {person.id} twice: one id is one student.")
        pairing.pairs[submitters[0]] = person or Identity(student)


def _own_ids(submitter: Identity) -> set[str]:
    """Return the ids that an instructor may have given this submitter in the gradebook."""
    assert isinstance(submitter, Submitter)
    if submitter.anonymous or submitter.lms == "moodle":
        return set()
    return {key("login", submitter.id), *([key("login", _natural_id(submitter, ""))] if submitter.id.isdigit() else [])}


def _typed_ids(submitter: Identity) -> set[str]:
    assert isinstance(submitter, Submitter)
    return set() if submitter.lms else submitter.of_kind("login")


def _numbers(person: Identity, assignment: str) -> set[str]:
    """Return the LMS's numbers for a student as keys, since an instructor may type them into a list."""
    return {key("login", each) for each in person.ids("canvas", "brightspace", f"moodle/{assignment}=")}


def _natural_id(submitter: Submitter, assignment: str) -> str:
    """Make an id for a new student from what the LMS calls them."""
    first, last = first_and_last(submitter.name)
    listed_as = squashed(last + first) if submitter.lms == "canvas" else f"{first} {last}"
    name = submitter.attempts[-1].label.name if submitter.attempts else listed_as
    if submitter.anonymous:
        return f"anon-{assignment.partition('-')[0]}-{submitter.id.removeprefix('anon_')}"
    if not submitter.attempts and (usernames := submitter.ids("username")):
        return min(usernames)
    if submitter.lms in ("canvas", "brightspace"):
        return f"{student_id(name)[:38]}-{submitter.id}"
    return name if submitter.lms == "moodle" else submitter.id


def _namesake_remark(submitter: Submitter, id: str, known: dict[str, Identity]) -> list[str]:
    """Warn of a namesake, if later downloads will have only the name to go by."""
    if submitter.lms not in ("moodle", "folder") or not submitter.name:
        return []
    if submitter.has_namesake or any(submitter.names() == person.names() for person in known.values()):
        return [f"{submitter.shown} shares a name with another student and is filed apart, as {id}."]
    return []
