"""Which student each sender is: the same as in earlier assignments, a new one, or not to be told."""

from dataclasses import dataclass, field
from functools import partial

from helpers.course.errors import CourseError
from helpers.course.gradebook.submission_log import Ledger
from helpers.course.lms.students.matching import EXCLUSIVE, Pairing, Party, key
from helpers.course.lms.students.submitters import Sender
from helpers.course.lms.text import first_and_last, squashed, student_id


@dataclass
class Identities:
    students: dict[Sender, str] = field(default_factory=dict)
    doubts: dict[Sender, list[str]] = field(default_factory=dict)
    by_name: int = 0
    remarks: list[str] = field(default_factory=list)


def identify(
    senders: list[Sender], known: dict[str, Party], ledger: Ledger, assignment: str, matches: dict[str, str]
) -> Identities:
    pairing = Pairing(senders, known.values())
    _apply(matches, pairing, known)
    pairing.by(lambda party: party.of_kind("anonymous", "folder"))
    anonymous = {id for id, record in ledger.get(assignment, {}).items() if record.anonymous}
    pairing.by(lambda party: party.of_kind("attachment"), lambda party: party.keys if party.id in anonymous else set())
    pairing.by_ids()
    pairing.by(_own_ids, lambda party: {key("login", party.id)} | party.of_kind("login"), unless=EXCLUSIVE)
    pairing.by(_typed_ids, partial(_numbers, assignment=assignment))
    named = pairing.by_names()
    with_namesake = {id for records in ledger.values() for id, record in records.items() if record.has_namesake}
    for sender in senders:
        if sender in named and (sender.has_namesake or pairing.pairs[sender].id in with_namesake):
            pairing.doubts[sender] = [pairing.pairs.pop(sender)]

    found = Identities(by_name=sum(sender in pairing.pairs for sender in named))
    taken = {id.casefold() for id in known} | {party.id.casefold() for party in pairing.pairs.values()}
    for sender in senders:
        if sender in pairing.doubts:
            found.doubts[sender] = sorted(party.id for party in pairing.doubts[sender])
        elif student := pairing.pairs.get(sender):
            found.students[sender] = student.id
            if sender.differs_from(student, ("email",)):
                found.remarks.append(
                    f"{sender.shown} was filed as {student.id}, who had another e-mail address. "
                    f"If they are two people, collect again with --match {sender.id}=NEW-ID."
                )
            elif sender.differs_from(student, EXCLUSIVE):
                found.remarks.append(
                    f"{sender.shown} was filed as {student.id}, who had another id in the LMS. "
                    f"If they are partners, collect again with --match {sender.id}=NEW-ID and --groups FILE."
                )
        else:
            found.students[sender] = id = student_id(_natural_id(sender, assignment), taken)
            taken.add(id)
            found.remarks += _namesake_remark(sender, id, known)
    return found


def _apply(matches: dict[str, str], pairing: Pairing, known: dict[str, Party]) -> None:
    for theirs, student in matches.items():
        senders = [sender for sender in pairing.left if sender.id == theirs] or [
            sender for sender in pairing.left if key("", sender.id) == key("", theirs)
        ]
        if len(senders) != 1:
            raise CourseError(f"--match {theirs}={student}: nobody in this download has the id {theirs}.")
        party = known.get(student) or next((each for id, each in known.items() if id.lower() == student.lower()), None)
        if party is None and student_id(student) != student:
            raise CourseError(f"--match {theirs}={student}: a new student's id must be like {student_id(student)}.")
        if party and party in pairing.pairs.values():
            raise CourseError(f"--match names {party.id} twice: one id is one student.")
        pairing.pairs[senders[0]] = party or Party(student)


def _own_ids(sender: Party) -> set[str]:
    """What an instructor may have used as this sender's id in the gradebook."""
    assert isinstance(sender, Sender)
    if sender.anonymous or sender.lms == "moodle":
        return set()
    return {key("login", sender.id), *([key("login", _natural_id(sender, ""))] if sender.id.isdigit() else [])}


def _typed_ids(sender: Party) -> set[str]:
    assert isinstance(sender, Sender)
    return set() if sender.lms else sender.of_kind("login")


def _numbers(party: Party, assignment: str) -> set[str]:
    """The LMS's numbers for a student, as an instructor may copy them into a list."""
    numbers = party.of_kind("canvas", "brightspace", f"moodle/{assignment}=")
    return {key("login", each.partition("=")[2]) for each in numbers}


def _natural_id(sender: Sender, assignment: str) -> str:
    first, last = first_and_last(sender.name)
    listed_as = squashed(last + first) if sender.lms == "canvas" else f"{first} {last}"
    name = sender.attempts[-1].label.name if sender.attempts else listed_as
    if sender.anonymous:
        return f"anon-{assignment.partition('-')[0]}-{sender.id.removeprefix('anon_')}"
    if not sender.attempts and (usernames := sorted(sender.of_kind("username"))):
        return usernames[0].partition("=")[2]
    if sender.lms in ("canvas", "brightspace"):
        return f"{student_id(name)[:38]}-{sender.id}"
    return name if sender.lms == "moodle" else sender.id


def _namesake_remark(sender: Sender, id: str, known: dict[str, Party]) -> list[str]:
    """Only where the name is all that a later download will have."""
    if sender.lms not in ("moodle", "folder") or not sender.name:
        return []
    if sender.has_namesake or any(sender.names() == party.names() for party in known.values()):
        return [f"{sender.shown} shares a name with another student and is filed apart, as {id}."]
    return []
