"""What feedback and the report read of the marks made by hand."""

from collections import defaultdict
from dataclasses import dataclass

from helpers.course.gradebook.manual.mark_sheet import AS_BLANK, MarkSheet
from helpers.course.gradebook.manual.rubrics import Item


@dataclass(frozen=True)
class Breakdown:
    """How a mark that was given by rubric came about. Items that were added later are left out."""

    ticks: dict[Item, bool]
    adjustment: float

    def costs(self, item: Item) -> bool:
        """An item that was missed, or a deduction that was made."""
        return self.ticks[item] if item.points < 0 else item.points > 0 and not self.ticks[item]


def breakdowns(sheet: MarkSheet) -> defaultdict[str, dict[str, Breakdown]]:
    """By student, then by grade id."""
    found: defaultdict[str, dict[str, Breakdown]] = defaultdict(dict)
    for row in sheet.rows.values():
        if (earned := row.marking.items) is not None and (rubric := sheet.cells[row.grade_id].rubric):
            ticks = {item: item.id in earned for item in rubric if item.id not in row.unseen}
            found[row.student][row.grade_id] = Breakdown(ticks, row.marking.adjustment)
    return found


def points_by_marker(sheet: MarkSheet, key: str) -> dict[str, float]:
    """What each person gave one answer, by today's rubric: an assistant's points count even if others replaced them."""
    row, given = sheet.rows[key], {}
    if row.reason and row.reason.who and row.reason.why != AS_BLANK:
        given[row.reason.who] = row.marking.points
    for share in sheet.shares[key]:
        if share.sent:
            given[share.marker] = sheet.cells[row.grade_id].worked_out(share.sent).points
    return {marker: points for marker, points in given.items() if points is not None}
