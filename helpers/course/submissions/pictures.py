"""The pictures in a student's text, however they were put there, as attachments that every page can show."""

import base64
import io
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup
from PIL import Image, ImageOps

from helpers.course.submissions.notebooks import handed_in_as
from helpers.course.submissions.sanitise import CODE, PICTURES, Output
from helpers.course.submitted import printable

FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")
MOST_PICTURES = 20
MOST_PIXELS = 80_000_000
# A picture of more bytes than this is scaled down to so many pixels a side.
LARGEST_KEPT, LONGEST_SIDE = 1_500_000, 1600
PICTURE = re.compile(
    rf"{CODE}|!\[(?P<alt>[^\[\]\n]{{0,300}})\]\((?P<address>(?:[^()\n]|\([^()\n]*\))++)\)|(?P<tag><(?i:img)\s[^<>]*+>)",
    re.DOTALL | re.MULTILINE,
)
TITLE = re.compile(r"""\s["'][^"']*["']$""")


class NotShown(Exception):
    """A picture cannot be shown; the message says why."""


class Illustrated:
    """One text cell. A picture that cannot be shown leaves a sentence in its place, and in `notes`."""

    def __init__(self, text: str, attachments: Any, files: Mapping[str, bytes]) -> None:
        self.pasted, self.files = attachments if isinstance(attachments, dict) else {}, files
        self.attachments: dict[str, Output] = {}
        self.notes: list[str] = []
        self.tried: set[str] = set()
        self.text = PICTURE.sub(self._replacement, text)
        for name in self.pasted:
            if f"attachment:{name}" not in self.tried and len(self.tried) < MOST_PICTURES:
                self._attach(f"attachment:{name}", "")

    def _replacement(self, found: re.Match[str]) -> str:
        if found["code"]:
            return found[0]
        if tag := found["tag"] and BeautifulSoup(found["tag"], "html.parser").img:
            if not tag.get("src") or set(tag.attrs) - {"src", "alt", "title", "width", "height", "style", "align"}:
                return found[0]
            return self._attach(str(tag["src"]), re.sub(r"[\[\]\n]", " ", str(tag.get("alt", ""))))
        if not found["address"]:
            return found[0]
        return self._attach(TITLE.sub("", found["address"].strip()).strip("<> "), found["alt"])

    def _attach(self, address: str, alt: str) -> str:
        name = "pasted" if address.startswith("data:") else unquote(address.removeprefix("attachment:"))
        self.tried |= {address, unquote(address) if address.startswith("attachment:") else address}
        try:
            if len(self.attachments) >= MOST_PICTURES:
                raise NotShown(f"a cell can show {MOST_PICTURES} pictures at most")
            bundle = _showable(self._content(address, name))
        except NotShown as cause:
            self.notes.append(f"The picture “{printable(name)}” is not shown: {cause}.")
            return f"[{self.notes[-1]}]"
        if not re.fullmatch(r"[\w.-]+", name, re.ASCII) or self.attachments.get(name, bundle) != bundle:
            name = f"picture-{len(self.attachments) + 1}"
        self.attachments[name] = bundle
        return f"![{alt or name * (not address.startswith('attachment:'))}](attachment:{name})"

    def _content(self, address: str, name: str) -> bytes:
        if address.startswith("data:"):
            return _decoded(address.partition(",")[2])
        if address.startswith("attachment:"):
            bundle = self.pasted.get(name) or self.pasted.get(address.removeprefix("attachment:"))
            if not isinstance(bundle, dict) or not bundle:
                raise NotShown("the notebook does not hold it")
            return _decoded(next(iter(bundle.values())))
        if re.match(r"https?://", address):
            raise NotShown("it is on the web, and was not handed in")
        if not (file := handed_in_as(name.replace("\\", "/"), self.files)):
            raise NotShown("no file of that name was handed in")
        return self.files[file]


def _decoded(data: Any) -> bytes:
    try:
        return base64.b64decode("".join(data))
    except (ValueError, TypeError):
        return b""


def _showable(content: bytes) -> Output:
    kind = next((kind for kind, magic in PICTURES.items() if content.startswith(magic)), None)
    if kind is None or len(content) > LARGEST_KEPT:
        kind, content = "image/jpeg", _as_small_jpeg(content)
    return {kind: base64.b64encode(content).decode()}


def _as_small_jpeg(content: bytes) -> bytes:
    try:
        picture = Image.open(io.BytesIO(content), formats=FORMATS)
        picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        if picture.width * picture.height > MOST_PIXELS:
            raise NotShown(f"it has more than {MOST_PIXELS:,} pixels; see the file that was handed in")
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        upright = (ImageOps.exif_transpose(picture) or picture).convert("RGBA")
    except NotShown:
        raise
    except Exception as error:  # Pillow's errors share no base class.
        raise NotShown(f"it cannot be read as {', '.join(FORMATS)}; see the file that was handed in") from error
    paper, saved = Image.new("RGB", upright.size, "white"), io.BytesIO()
    paper.paste(upright, mask=upright)
    paper.save(saved, "JPEG", quality=80)
    return saved.getvalue()
