"""The students that the course already knows, with every id that is known for them."""

from helpers.course.folder import Course
from helpers.course.gradebook.students import read_students
from helpers.course.gradebook.submission_log import Ledger
from helpers.course.lms.students.matching import Party, key
from helpers.course.lms.text import first_and_last, squashed


def known_students(course: Course, ledger: Ledger, assignment: str) -> dict[str, Party]:
    """Someone collected anonymously counts for that assignment alone, and there stands in for their named self."""
    students = {folder.name: Party(folder.name) for folder in sorted(course.submitted.glob("[!.]*/"))}
    for student in read_students(course).values():
        party = students[student.id] = Party(student.id, student.full_name)
        if student.email:
            party.keys.add(key("email", student.email))
        if student.lms_user_id:
            party.keys.add(key("login", student.lms_user_id))
    collected, elsewhere = set(), set()
    for name, records in ledger.items():
        for id, record in records.items():
            party = students.setdefault(id, Party(id))
            party.name = record.name or party.name
            party.keys.update(record.keys)
            if record.only_listed:  # Canvas will call them `doejane`.
                party.spellings.add(squashed("".join(first_and_last(record.name)[::-1])))
            collected.add(id)
            if record.anonymous and name != assignment:
                elsewhere.add(id)
    for id in students.keys() - collected:
        # An id that nobody here made up is the student's login.
        students[id].keys.add(key("login", id))
        students[id].name = students[id].name or id
    for id in elsewhere:
        students[id] = Party(id)
    here = ledger.get(assignment, {})
    revealed = {each for record in here.values() if record.anonymous for each in record.keys}
    for id in students.keys() - here.keys():
        if students[id].keys & revealed:
            students[id] = Party(id)
    return students
