"""Tell groups from people in a download, where nothing but the name shows the difference."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace

from helpers.course.errors import CourseError
from helpers.course.gradebook.groups import groups_in
from helpers.course.gradebook.submission_log import Ledger
from helpers.course.lms.downloads.hand_ins import HandIn
from helpers.course.lms.sheets.sheet import GROUP_WORDS, Sheet
from helpers.course.lms.students.group_file import GroupFile
from helpers.course.lms.students.matching import Party
from helpers.course.lms.students.submitters import Sender
from helpers.course.lms.text import squashed, student_id, words

GROUP_LIKE = re.compile(rf"(?:{GROUP_WORDS}) ?\d|(?<!\w)(?:{GROUP_WORDS})[a-z]?(?!\w)|defaultgroup")


def sort_out(
    senders: list[Sender],
    groups: Collection[str],
    sheets: list[Sheet],
    known: Iterable[Party],
    assignment: str,
    force: bool,
) -> tuple[dict[Sender, str], list[Sender]]:
    """The senders that are groups, with the group's name; and those that are people."""
    named = {sender: group for sender in senders if (group := _group_named(sender, groups))}
    people = [sender for sender in senders if sender not in named]
    for sender in people:
        _drop_group_prefix(sender, groups)
    rows = [row for sheet in sheets for row in sheet.people(assignment)]
    seeming = [] if force else _seeming_groups(people, [*known, *rows])
    if named and senders[0].lms == "moodle":  # It names all of an assignment's folders in one way.
        seeming = people
    for sender in [*named, *seeming]:
        sender.is_group = True
    # Canvas at least gives one member's id, which a list of groups may hold.
    if strangers := [sender for sender in seeming if not groups or sender.lms != "canvas"]:
        raise CourseError(_whose(strangers[0], bool(groups)))
    return named, people


def refuse_worksheet(sheet: Sheet | None) -> None:
    if sheet and sheet.lms == "moodle" and sheet.columns["group"]:
        raise CourseError(f"{sheet.path} is the worksheet of a group assignment. Add --groups {sheet.path}.")


def refuse_other_weeks(file: GroupFile, ledger: Ledger, assignment: str) -> None:
    """The groups may be the same as last week's, but the worksheet's numbers and times are not."""
    for other in ledger.keys() - {assignment}:
        numbers = {key for row in file.sheet.people(other) for key in row.of_kind("moodle")} if file.sheet else set()
        if any(numbers.intersection(record.keys) for record in ledger[other].values()):
            raise CourseError(f"{file.path} is the worksheet of {other}. Download the one of {assignment}.")


def refuse_unjoined(work: list[HandIn], named: Collection[Sender]) -> None:
    """Stop where a group's work has found no members."""
    joined = {sender for hand_in in work if hand_in.group for sender in hand_in.senders}
    for sender in [*named, *(sender for hand_in in work for sender in hand_in.senders)]:
        if sender.is_group and sender not in joined:
            raise CourseError(_whose(sender, True))


def refuse_stranded(before: Ledger, ledger: Ledger, assignment: str, work: list[HandIn]) -> None:
    """Work that is filed under a partner of its sender can follow new groups only if the download holds it."""
    old, new = groups_in(before, assignment), groups_in(ledger, assignment)
    for student, record in before.get(assignment, {}).items():
        is_borrowed = record.current and record.group and record.sent_as not in record.keys
        partners = {*old.get(record.group, ())} - {student}
        has_left = not any(student in members and partners & {*members} for members in new.values())
        if is_borrowed and partners and has_left and not any(each.is_held_in(record) for each in work):
            raise CourseError(
                f"{student} leaves “{record.group}”, whose work is filed under that id and is not in this download. "
                "Collect the download of all submissions."
            )


def _whose(sender: Sender, has_groups: bool) -> str:
    return (
        f"“{sender.attempts[-1].label.name}” in this download seems to be a group, "
        f"{'but none of the groups has that name' if has_groups else 'not a student'}. "
        "Give --groups FILE, with Canvas's group export, Moodle's grading worksheet or a list of the groups by name. "
        "If it is one student, add --force."
    )


def _group_named(sender: Sender, groups: Collection[str]) -> str:
    """The group that the download calls this sender by. An LMS drops punctuation, and Canvas spaces too."""
    for plain in (words, squashed):
        name = plain(sender.name)
        if name and len(fitting := [group for group in groups if plain(group) == name]) == 1:
            return fitting[0]
    return ""


def _drop_group_prefix(sender: Sender, groups: Collection[str]) -> None:
    """Before 4.1 Moodle gives each member a copy, as `Team A-Jane Doe`."""
    if sender.lms != "moodle":
        return
    for hyphen in reversed(list(re.finditer("-", sender.name))):
        if any(squashed(group) == squashed(sender.name[: hyphen.start()]) for group in groups):
            sender.name = sender.name[hyphen.end() :]
            attempt = sender.attempts[-1]
            attempt.labels = [(entry, replace(label, name=sender.name)) for entry, label in attempt.labels]
            return


def _seeming_groups(senders: list[Sender], known: Iterable[Party]) -> list[Sender]:
    """One student may have changed their name or be called Team, so a single odd name in a class proves nothing."""
    names = {each: party.name for party in known for each in party.of_kind("canvas", "moodle")}
    sharing = Counter(sender.name for sender in senders)

    def has_third_number(sender: Sender) -> bool:
        """In Canvas's `lab_1_4821_99310_ps2.ipynb`, the 1 is not a user."""
        return sender.lms == "canvas" and re.match(r"\d+_", sender.attempts[-1].label.file[0]) is not None

    odd = [
        sender
        for sender in senders
        if GROUP_LIKE.search(words(sender.name))
        or (has_third_number(sender) and sharing[sender.name] > 1)
        or not _alike(sender.name, names.get(sender.own_key, ""))
    ]
    numbered = [
        sender
        for sender in odd
        if re.search(rf"(?:{GROUP_WORDS})\d", squashed(sender.name + sender.id * has_third_number(sender)))
    ]
    return odd if 2 * len(odd) > len(senders) else numbered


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
