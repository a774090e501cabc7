"""What each file of the students' zip has held so far, by which start.py tells an older zip from a newer."""

import json

from helpers.course.files import write_whole
from helpers.course.folder import STATE, Course
from helpers.course.release.handout.start import fingerprint


def editions(course: Course, contents: dict[str, bytes]) -> bytes:
    """Note these contents as the latest, and give their files' fingerprints from first to last."""
    path = course.root / STATE / "editions.json"
    try:
        known = dict(json.loads(path.read_bytes())["files"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        known = {}  # Students then take the next zip for the newest, which it is.
    for name, content in contents.items():
        if (latest := fingerprint(content)) not in known.setdefault(name, [])[-1:]:
            known[name].append(latest)
    write_whole(path, json.dumps({"format": 1, "files": known}, indent=1))
    return json.dumps({"format": 1, "files": {name: known[name] for name in sorted(contents)}}, indent=1).encode()
