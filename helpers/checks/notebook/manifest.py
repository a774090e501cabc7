"""The manifest: a problem set's cells as they were released, so that damage to a notebook can be told from work.

It is stored once: as a comment in the folded set-up cell, which outlasts editors that strip metadata. A set without
that cell has it in the notebook's metadata. It leaves out the check data, which stands beside it.
"""

import base64
import json
import re
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any, Self

from helpers.checks.check_data import PACKED
from helpers.checks.notebook.cells import CHECKS_CELL, Cell, TemplateCell, nbgrader_metadata, part

CELL_SECONDS, TOTAL_SECONDS = 30, 300
MANIFEST_KEY, MANIFEST_FORMAT = "pca_course", 2
LARGEST_MANIFEST = 5_000_000
COMMENT = re.compile(r"\n# outline ([\w+/=]+)  # noqa: E501")
NO_CHECK_DATA = 'load_worksheet("")'


@dataclass(frozen=True)
class Manifest:
    assignment: str
    templates: tuple[TemplateCell, ...]
    files: tuple[str, ...] = ()
    cell_seconds: float = CELL_SECONDS
    total_seconds: float = TOTAL_SECONDS

    def pack(self) -> str:
        """Return the manifest as compressed JSON in base 64."""
        texts = [PACKED.sub(NO_CHECK_DATA, template.released) for template in self.templates]
        # An answer's names may come from the model answer, so only those that students see are kept.
        shown = set(re.findall(r"\w+", " ".join(texts)))
        rows = [
            [
                t.role,
                t.cell["cell_type"],
                t.cell["id"],
                text,
                t.grade_id,
                t.points,
                t.is_locked,
                sorted(t.names & shown),
            ]
            for t, text in zip(self.templates, texts, strict=True)
        ]
        settings = {name: value for name, value in vars(self).items() if name != "templates"}
        content = json.dumps(settings | {"slots": rows})
        return base64.b64encode(zlib.compress(content.encode(), 9)).decode()

    @classmethod
    def unpack(cls, packed: Any) -> Self | None:
        """Return the manifest that `pack` wrote, or None if this is anything else."""
        with suppress(ValueError, TypeError, KeyError, AttributeError, RecursionError, zlib.error):
            content = json.loads(zlib.decompressobj().decompress(base64.b64decode(packed), LARGEST_MANIFEST))
            templates = tuple(
                released_template(role, kind, str(name), str(text), str(grade_id), points, is_locked, names)
                for role, kind, name, text, grade_id, points, is_locked, names in content.pop("slots")
            )
            return cls(**content | {"templates": templates, "files": tuple(content["files"])})
        return None

    def store_in(self, notebook: dict[str, Any]) -> None:
        """Add the manifest to the notebook that is being released."""
        metadata = {"format": MANIFEST_FORMAT, "assignment": self.assignment}
        if folded := [cell for cell in notebook["cells"] if nbgrader_metadata(cell).get("grade_id") == CHECKS_CELL]:
            folded[0]["source"] += f"\n# outline {self.pack()}  # noqa: E501"
        else:
            metadata["outline"] = self.pack()
        notebook["metadata"][MANIFEST_KEY] = metadata

    def differs_from(self, other: Self) -> bool:
        """Return whether the two are of different releases, as far as both have their check data."""
        pairs = zip_longest(*([each.released for each in one.templates] for one in (self, other)), fillvalue="")
        return any(ours != theirs and NO_CHECK_DATA not in ours + theirs for ours, theirs in pairs)

    @property
    def ids(self) -> frozenset[str]:
        return frozenset(template.name for template in self.templates)


def released_template(
    role: Any, kind: str, name: str, text: str, grade_id: str, points: Any, is_locked: bool, names: Sequence[str]
) -> TemplateCell:
    return TemplateCell(role, {"id": name, "cell_type": kind}, text, "", grade_id, points, is_locked, frozenset(names))


def manifest_in(metadata: Any, cells: Sequence[Cell]) -> Manifest | None:
    """Return a notebook's manifest, with the check data from its folded cell put back. None if it has none."""
    comments = (found[1] for cell in reversed(cells) if (found := COMMENT.search(cell.text)))
    manifest = Manifest.unpack(part(part(metadata, MANIFEST_KEY), "outline")) or Manifest.unpack(next(comments, None))
    folded = next((found for cell in reversed(cells) if (found := PACKED.search(cell.text))), None)
    templates = list(manifest.templates) if manifest else []
    index = next((index for index, each in enumerate(templates) if each.grade_id == CHECKS_CELL), None)
    if not manifest or not folded or index is None:
        return manifest
    # A comment may leave out the whole text of the cell that it stands in.
    text = templates[index].released.replace(NO_CHECK_DATA, folded[0], 1) or COMMENT.sub("", folded.string)
    templates[index] = replace(templates[index], released=text)
    return replace(manifest, templates=tuple(templates))


def with_origins(cells: Sequence[Cell], manifest: Manifest | None) -> list[Cell]:
    """Flag the cells that are as released, and restore the id of each whose text only one released cell has."""
    owners: dict[str, str] = {}
    for template in manifest.templates if manifest else ():
        lines = _lines(template.released)
        owners[lines] = "" if lines in owners else template.name
    flagged = []
    for cell in cells:
        text = COMMENT.sub("", cell.text)
        owner = owners.get(_lines(text))
        flagged.append(replace(cell, text=text, id=owner or cell.id, is_as_released=owner is not None))
    return flagged


def _lines(text: str) -> str:
    """Return the text without the blank lines and trailing spaces that editors add and remove."""
    return "\n".join(line.rstrip() for line in text.splitlines() if line.strip())
