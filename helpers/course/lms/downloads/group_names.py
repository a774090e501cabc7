"""Tells groups from people in a download, by name alone, and refuses a group's work without its members."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

from helpers.course.errors import CourseError
from helpers.course.gradebook.submission_log import SubmissionLog, groups_in
from helpers.course.lms.downloads.hand_ins import HandIn
from helpers.course.lms.sheets.sheet import GROUP_WORDS
from helpers.course.lms.students.matching import Identity
from helpers.course.lms.students.submitters import Submitter
from helpers.course.lms.text import squashed, student_id, words

GROUP_LIKE = re.compile(rf"(?:{GROUP_WORDS}) ?\d|(?<!\w)(?:{GROUP_WORDS})[a-z]?(?!\w)|defaultgroup")


def split_groups_from_people(
    submitters: list[Submitter], groups: Collection[str], known: Iterable[Identity], force: bool
) -> tuple[dict[Submitter, str], list[Submitter]]:
    """Return the submitters that are groups, each with its name, and those that are people."""
    named = {submitter: group for submitter in submitters if (group := _group_named(submitter, groups))}
    people = [submitter for submitter in submitters if submitter not in named]
    for submitter in people:
        _drop_group_prefix(submitter, groups)
    seeming = [] if force else _seeming_groups(people, known)
    if named and submitters[0].lms == "moodle":  # It names all of an assignment's folders in one way.
        seeming = people
    for submitter in [*named, *seeming]:
        submitter.is_group = True
    # Canvas at least gives one member's id, which a list of groups may hold.
    if strangers := [submitter for submitter in seeming if not groups or submitter.lms != "canvas"]:
        raise CourseError(_whose(strangers[0], bool(groups)))
    return named, people


def refuse_unjoined(work: list[HandIn], named: Collection[Submitter]) -> None:
    """Refuse a download in which a group's work has no members."""
    joined = {submitter for hand_in in work if hand_in.group for submitter in hand_in.submitters}
    for submitter in [*named, *(submitter for hand_in in work for submitter in hand_in.submitters)]:
        if submitter.is_group and submitter not in joined:
            raise CourseError(_whose(submitter, True))


def refuse_stranded(before: SubmissionLog, submission_log: SubmissionLog, assignment: str, work: list[HandIn]) -> None:
    """Refuse new groups if a student leaves one whose work is filed under their id and is not in this download."""
    old, new = groups_in(before, assignment), groups_in(submission_log, assignment)
    for student, record in before.get(assignment, {}).items():
        is_borrowed = record.current and record.group and record.sent_as not in record.keys
        partners = {*old.get(record.group, ())} - {student}
        has_left = not any(student in members and partners & {*members} for members in new.values())
        if is_borrowed and partners and has_left and not any(each.is_held_in(record) for each in work):
            raise CourseError(
                f"{student} leaves “{record.group}”, whose work is filed under that id and is not in this download. "
                "Collect the download of all submissions."
            )


def _whose(submitter: Submitter, has_groups: bool) -> str:
    """Return the message for a submitter that seems to be a group without members."""
    return (
        f"“{submitter.own_name}” in this download seems to be a group, "
        f"{'but none of the groups has that name' if has_groups else 'not a student'}. "
        "Give --groups FILE, with Canvas's group export, Moodle's grading worksheet or a list of the groups by name. "
        "If it is one student, add --force."
    )


def _group_named(submitter: Submitter, groups: Collection[str]) -> str:
    """Return the group that has this submitter's name. An LMS drops punctuation, and Canvas spaces too."""
    for plain in (words, squashed):
        name = plain(submitter.name)
        if name and len(fitting := [group for group in groups if plain(group) == name]) == 1:
            return fitting[0]
    return ""


def _drop_group_prefix(submitter: Submitter, groups: Collection[str]) -> None:
    """Turn `Team A-Jane Doe`, as Moodle before 4.1 names each member's copy, into `Jane Doe`."""
    if submitter.lms != "moodle":
        return
    for hyphen in reversed(list(re.finditer("-", submitter.name))):
        if any(squashed(group) == squashed(submitter.name[: hyphen.start()]) for group in groups):
            submitter.name = submitter.own_name = submitter.name[hyphen.end() :]
            return


def _seeming_groups(submitters: list[Submitter], known: Iterable[Identity]) -> list[Submitter]:
    """Return the submitters that look like groups. One odd name proves nothing, unless it is like `Team 3`."""
    names = {each: person.name for person in known for each in person.of_kind("canvas", "moodle")}
    sharing = Counter(submitter.name for submitter in submitters)

    def has_third_number(submitter: Submitter) -> bool:
        """Detect Canvas's `lab_1_4821_99310_ps2.ipynb`, in which the 1 is part of a group's name."""
        return submitter.lms == "canvas" and re.match(r"\d+_", submitter.latest.label.file[0]) is not None

    odd = [
        submitter
        for submitter in submitters
        if GROUP_LIKE.search(words(submitter.name))
        or (has_third_number(submitter) and sharing[submitter.name] > 1)
        or not _alike(submitter.name, names.get(submitter.own_key, ""))
    ]
    numbered = [
        submitter
        for submitter in odd
        if re.search(rf"(?:{GROUP_WORDS})\d", squashed(submitter.name + submitter.id * has_third_number(submitter)))
    ]
    return odd if 2 * len(odd) > len(submitters) else numbered


def _alike(given: str, name: str) -> bool:
    """Whether a download's name for someone has any part of the name that they are known by."""
    if not given or not name:
        return True
    given, name = student_id(given), student_id(name)
    return any(
        part in squashed(whole)
        for whole, other in ((given, name), (name, given))
        for part in other.split("-")
        if len(part) > 1
    )
