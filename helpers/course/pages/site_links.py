"""Makes links to a lecture's section on the site that `course site` builds."""

import re
from urllib.parse import quote

from markupsafe import Markup

from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.graded_work import Reading

WEB_FOLDER = re.compile(r"https?://[^/?#\s]+(?:/[^?#]*)?", re.IGNORECASE)


def page_name(lecture: int) -> str:
    return f"lecture-{lecture}"


def anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.casefold())) or "section"


def site_url(course: Course) -> str:
    """Return the site's address from `c.Course.site_url`, without a page's name, or "" if it is not set."""
    typed = course.config.Course.get("site_url") or ""
    address = str(typed).strip().partition("#")[0]
    if typed and not WEB_FOLDER.fullmatch(address):
        raise CourseError(
            f"c.Course.site_url = {typed!r} in {CONFIG_FILE} is not the address of a folder on the web. "
            "Write one like 'https://example.org/pca/', with no '?' in it."
        )
    return re.sub(r"/[^/]*\.html$", "", address).rstrip("/")


def cited(reading: Reading, site: str, word: str = "Lecture") -> Markup:
    """The section's name, as a link if there is a site."""
    name = Markup("{} {}, “{}”").format(word, reading.lecture, reading.section)
    address = f"{site}/{page_name(reading.lecture)}.html#{quote(anchor(reading.section))}"
    return Markup('<a href="{}">{}</a>').format(address, name) if site else name
