"""The students that the course already knows, with every id that is known for them."""

from collections.abc import Callable
from difflib import get_close_matches

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.students import WHOLE_COURSE, read_students
from helpers.course.gradebook.submission_log import SubmissionLog, read_submission_log
from helpers.course.lms.students.matching import Identity, key
from helpers.course.lms.text import first_and_last, name_key, printable, squashed
from helpers.course.store.state import read_state, write_state
from helpers.course.store.transactions import in_transaction
from helpers.course.submitted import digest

# These ids hold for every assignment. Whoever has one is never taken for a removed student by name alone.
LASTING = ("canvas", "brightspace", "username", "email")


def known_students(course: Course, submission_log: SubmissionLog, assignment: str) -> dict[str, Identity]:
    """Return everyone in the gradebook, in submitted/ or in the log, by id.

    Someone who was collected anonymously can be matched only in that assignment, and there replaces their named self.
    """
    students = {folder.name: Identity(folder.name) for folder in sorted(course.submitted.glob("[!.]*/"))}
    for student in read_students(course).values():
        person = students[student.id] = Identity(student.id, student.full_name)
        if student.email:
            person.keys.add(key("email", student.email))
        if student.lms_user_id:
            person.keys.add(key("login", student.lms_user_id))
    collected, elsewhere = set(), set()
    for name, records in submission_log.items():
        for id, record in records.items():
            person = students.setdefault(id, Identity(id))
            if " " in record.name or " " not in person.name:  # Canvas's `doejane` must not displace a full name.
                person.name = record.name or person.name
            person.keys.update(record.keys)
            if record.only_listed or name == WHOLE_COURSE:  # Canvas will call them `doejane`.
                person.spellings.add(squashed("".join(first_and_last(record.name)[::-1])))
            collected.add(id)
            if record.anonymous and name != assignment:
                elsewhere.add(id)
    for id in students.keys() - collected:
        # An id that nobody here made up is the student's login.
        students[id].keys.add(key("login", id))
        students[id].name = students[id].name or id
    for id in elsewhere:
        students[id] = Identity(id)
    here = submission_log.get(assignment, {})
    revealed = {each for record in here.values() if record.anonymous for each in record.keys}
    for id in students.keys() - here.keys():
        if students[id].keys & revealed:
            students[id] = Identity(id)
    return students


def class_list(course: Course) -> dict[str, Identity]:
    """Return every student of the class, by id."""
    return known_students(course, read_submission_log(course), WHOLE_COURSE)


def find_student(course: Course, typed: str) -> Identity:
    """Return the one student who has this id, LMS id, e-mail address or full name.

    Example:
        `find_student(course, "Jane Doe").id` is `"doejane-4821"`.
    """
    known = class_list(course)
    found = [known[typed]] if typed in known else [each for each in known.values() if _typed(typed) in _aliases(each)]
    if len(found) == 1:
        return found[0]
    if found:
        raise CourseError(f"“{printable(typed)}” could be {' or '.join(each.id for each in found)}. Type the id.")
    if was_removed(course, typed):
        raise CourseError(f"“{printable(typed)}” was removed. `course student restore` lets their work in again.")
    ids = {alias: id for id, each in known.items() for alias in _aliases(each)}
    close = "".join(f" Did you mean {ids[alias]}?" for alias in get_close_matches(_typed(typed), ids, 1, cutoff=0.8))
    raise CourseError(f"There is no student “{printable(typed)}”.{close} `course student list` shows them all.")


def _typed(text: str) -> str:
    return key("typed", name_key(text) if " " in text.strip() else text)


def _aliases(person: Identity) -> set[str]:
    """Return all that an instructor may type for this person."""
    return {_typed(text) for text in (person.id, person.name, *lasting_ids(person)) if text}


def lasting_ids(person: Identity) -> set[str]:
    """Return the person's numbers, usernames and addresses that hold for every assignment."""
    return person.ids(*LASTING, "login")


def _names(person: Identity) -> set[str]:
    return {f"name={squashed(name)}" for name in {*person.names(), *person.spellings}}


def id_hashes(*people: Identity) -> set[str]:
    """Return a hash of each id and name of these students. That is all that is kept of a removed one."""
    return {digest(id) for each in people for id in {key("login", each.id), *each.keys, *_names(each), *_aliases(each)}}


def _removed(course: Course) -> set[str]:
    """Return the hashes of removed students, but for any that a student of the class has too."""
    removed = set(read_state(course, "removed"))
    return removed and removed - id_hashes(*class_list(course).values())


def removal_test(course: Course) -> Callable[[Identity], bool]:
    """Return a function that tells whether someone in a download, a sheet or a list of groups was removed."""
    removed = _removed(course)

    def is_removed(person: Identity) -> bool:
        ids = person.keys if person.of_kind(*LASTING) else person.keys | _names(person)
        return not removed.isdisjoint(map(digest, ids))

    return is_removed


def was_removed(course: Course, typed: str) -> bool:
    return digest(_typed(typed)) in _removed(course)


def forget_removal(course: Course, typed: str) -> None:
    """Let a removed student be imported and collected again."""
    removed = read_state(course, "removed")
    theirs = dict.fromkeys(name for name, whose in removed.items() if whose == removed[digest(_typed(typed))])
    in_transaction(course, lambda book: write_state(book.db.connection(), "removed", theirs))
