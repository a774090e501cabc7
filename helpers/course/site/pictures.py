"""A lecture's pictures as files beside its pages."""

import base64
import hashlib
import io
from dataclasses import dataclass

from PIL import Image

from helpers.course.errors import CourseError

SCREEN_DOTS_PER_INCH = 100
QUALITY = 82


@dataclass(frozen=True)
class Picture:
    address: str
    width: int
    height: int
    """In a notebook's pixels, however finely it was drawn."""


class Pictures:
    """Collects the files of one lecture. A slider's frames are kept at `frame_scale` of their full size."""

    def __init__(self, folder: str, frame_scale: float = 1) -> None:
        self.folder, self.frame_scale = folder, frame_scale
        self.files: dict[str, bytes] = {}

    def file(self, content: bytes, suffix: str) -> str:
        """Add a file, and return its address. That is a hash of the content, so no browser shows an old copy."""
        address = f"{self.folder}/{hashlib.sha256(content).hexdigest()[:12]}{suffix}"
        self.files[address] = content
        return address

    def figure(self, encoded: str, scale: float = 1) -> Picture:
        """Add a base-64 picture as WebP, reduced by `scale`."""
        try:
            image = Image.open(io.BytesIO(base64.b64decode(encoded)))
            coloured = image.convert("RGBA")
        except (ValueError, OSError, Image.DecompressionBombError) as error:
            raise CourseError("a figure is damaged or too large to read") from error
        fineness = max(image.info.get("dpi", [0])[0] / SCREEN_DOTS_PER_INCH, 1)
        width, height = (round(side / fineness) for side in image.size)
        coloured.thumbnail((image.width * scale, image.height * scale), Image.Resampling.LANCZOS)
        coloured.save(webp := io.BytesIO(), "WEBP", quality=QUALITY)
        return Picture(self.file(webp.getvalue(), ".webp"), width, height)

    def frame(self, encoded: str) -> str:
        """Add one frame of a slider, and return its address."""
        return self.figure(encoded, self.frame_scale).address
