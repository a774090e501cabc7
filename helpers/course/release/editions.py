"""Keeps the history of each file in the students' zip, so that start.py can tell an older zip from a newer."""

import json

from helpers.course.folder import Course
from helpers.course.release.handout.start import fingerprint
from helpers.course.store.state import read_state, write_state
from helpers.course.store.transactions import in_transaction


def editions(course: Course, contents: dict[str, bytes]) -> bytes:
    """Add these contents to the history. Returns editions.json, which lists each file's hashes, oldest first."""
    known = read_state(course, "editions")
    for name, content in contents.items():
        if (latest := fingerprint(content)) not in known.setdefault(name, [])[-1:]:
            known[name].append(latest)
    in_transaction(course, lambda book: write_state(book.db.connection(), "editions", known))
    return json.dumps({"format": 1, "files": {name: known[name] for name in sorted(contents)}}, indent=1).encode()
