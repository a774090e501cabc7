"""A problem set as it was released, which its notebook carries so that damage can be told from work.

It is in the notebook's metadata and, for editors that strip those, in a comment in the folded set-up cell.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

from helpers.checks.notebook.cells import CHECKS_CELL, MANIFEST_KEY, Cell, TemplateCell, digest, part

CELL_SECONDS, TOTAL_SECONDS = 30, 300
# The instructor's own cell may have large libraries to load.
SETUP_SECONDS = 60
LARGEST_MANIFEST = 5_000_000
COMMENT = re.compile(r"\n# outline ([\w+/=]+)  # noqa: E501")


@dataclass(frozen=True)
class Manifest:
    assignment: str
    templates: tuple[TemplateCell, ...]
    files: tuple[str, ...] = ()
    cell_seconds: float = CELL_SECONDS
    total_seconds: float = TOTAL_SECONDS

    def pack(self) -> str:
        """Only what the released notebook shows: an answer's names may come from the model answer."""
        shown = set(re.findall(r"\w+", " ".join(template.released for template in self.templates)))
        rows = [
            [s.role, s.cell["cell_type"], s.cell["id"], s.released, s.grade_id, s.points, s.is_locked]
            + [sorted(s.names & shown)]
            for s in self.templates
        ]
        content = json.dumps(
            {
                "assignment": self.assignment,
                "slots": rows,
                "files": self.files,
                "cell_seconds": self.cell_seconds,
                "total_seconds": self.total_seconds,
            }
        )
        return base64.b64encode(zlib.compress(content.encode(), 9)).decode()

    @classmethod
    def unpack(cls, packed: Any) -> Self | None:
        with suppress(ValueError, TypeError, KeyError, RecursionError, zlib.error):
            content = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), LARGEST_MANIFEST))
            templates = tuple(
                released_template(role, kind, str(name), str(text), str(grade_id), points, is_locked, names)
                for role, kind, name, text, grade_id, points, is_locked, names in content.pop("slots")
            )
            return cls(**content | {"templates": templates, "files": tuple(content["files"])})
        return None

    def with_checks(self, code: str) -> Self:
        templates = (
            replace(template, released=code) if template.grade_id == CHECKS_CELL else template
            for template in self.templates
        )
        return replace(self, templates=tuple(templates))

    def as_comment(self) -> str:
        return f"\n# outline {self.with_checks('').pack()}  # noqa: E501"


def released_template(
    role: Any, kind: str, name: str, text: str, grade_id: str, points: Any, is_locked: bool, names: Sequence[str]
) -> TemplateCell:
    return TemplateCell(role, {"id": name, "cell_type": kind}, text, "", grade_id, points, is_locked, frozenset(names))


def manifest_in(metadata: Any, cells: Sequence[Cell]) -> Manifest | None:
    if manifest := Manifest.unpack(part(part(metadata, MANIFEST_KEY), "outline")):
        return manifest
    for cell in reversed(cells):
        if found := COMMENT.search(cell.text):
            manifest = Manifest.unpack(found[1])
            return manifest and manifest.with_checks(COMMENT.sub("", cell.text))
    return None


def released_digests(metadata: Any, cells: Sequence[Cell]) -> dict[str, str]:
    """By id, the digest of each cell as this student got it. Release 1.0 recorded those of nbgrader's cells only."""
    if manifest := manifest_in(metadata, cells):
        return {
            template.grade_id or template.cell["id"]: digest({"source": template.released})
            for template in manifest.templates
        }
    with suppress(TypeError, KeyError):
        return {str(each["id"]): str(each["digest"]) for each in metadata[MANIFEST_KEY]["cells"]}
    return {}


def with_origins(cells: Sequence[Cell], digests: Mapping[str, str]) -> list[Cell]:
    """Mark the cells that are as released, and give back the id of any that only one cell of the release can be."""
    owners: dict[str, str] = {}
    for name, fingerprint in digests.items():
        owners[fingerprint] = "" if fingerprint in owners else name
    marked = []
    for cell in cells:
        text = COMMENT.sub("", cell.text)
        owner = owners.get(digest({"source": text}))
        marked.append(replace(cell, text=text, id=owner or cell.id, is_as_released=owner is not None))
    return marked
