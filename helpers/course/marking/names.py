"""Takes a student's own name out of what they wrote."""

import re
from collections.abc import Callable, Iterable

from helpers.course.gradebook.students import Student

HIDDEN = "[name]"
SHORTEST = 5


def name_hider(people: Iterable[Student], other_ids: Iterable[str], course_text: str) -> Callable[[str], str]:
    """Hides whole names, ids and addresses. Half a name stays: “Ridge” or “Long” may be part of the answer."""
    spellings = set(other_ids)
    for person in people:
        spellings |= {person.id, person.email or ""}
        if len(words := person.full_name.split()) > 1:
            spellings |= {person.full_name, f"{person.last_name} {person.first_name}", f"{words[0]} {words[-1]}"}
    telling = [each for each in spellings if len(each) >= SHORTEST and each.casefold() not in course_text]
    ways = (r"[\s,_]+".join(map(re.escape, each.split())) for each in sorted(telling, key=len, reverse=True))
    pattern = re.compile(rf"(?<![^\W_])(?<!\d\.)(?:{'|'.join(ways) or '(?!)'})(?![^\W_])", re.IGNORECASE)
    return lambda text: pattern.sub(HIDDEN, text)
