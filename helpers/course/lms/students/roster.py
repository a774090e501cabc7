"""The students that the course already knows, with every id that is known for them."""

from helpers.course.folder import Course
from helpers.course.gradebook.students import read_students
from helpers.course.gradebook.submission_log import SubmissionLog
from helpers.course.lms.students.matching import Person, key
from helpers.course.lms.text import first_and_last, squashed


def known_students(course: Course, submission_log: SubmissionLog, assignment: str) -> dict[str, Person]:
    """Someone collected anonymously counts for that assignment alone, and there stands in for their named self."""
    students = {folder.name: Person(folder.name) for folder in sorted(course.submitted.glob("[!.]*/"))}
    for student in read_students(course).values():
        person = students[student.id] = Person(student.id, student.full_name)
        if student.email:
            person.keys.add(key("email", student.email))
        if student.lms_user_id:
            person.keys.add(key("login", student.lms_user_id))
    collected, elsewhere = set(), set()
    for name, records in submission_log.items():
        for id, record in records.items():
            person = students.setdefault(id, Person(id))
            person.name = record.name or person.name
            person.keys.update(record.keys)
            if record.only_listed:  # Canvas will call them `doejane`.
                person.spellings.add(squashed("".join(first_and_last(record.name)[::-1])))
            collected.add(id)
            if record.anonymous and name != assignment:
                elsewhere.add(id)
    for id in students.keys() - collected:
        # An id that nobody here made up is the student's login.
        students[id].keys.add(key("login", id))
        students[id].name = students[id].name or id
    for id in elsewhere:
        students[id] = Person(id)
    here = submission_log.get(assignment, {})
    revealed = {each for record in here.values() if record.anonymous for each in record.keys}
    for id in students.keys() - here.keys():
        if students[id].keys & revealed:
            students[id] = Person(id)
    return students
