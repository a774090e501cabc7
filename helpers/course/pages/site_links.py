"""Where a lecture's section is on the site that `course site` builds."""

import re
from urllib.parse import quote


def page_name(lecture: int) -> str:
    return f"lecture-{lecture}"


def anchor(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.casefold())) or "section"


def section_address(site_url: str, lecture: int, section: str) -> str:
    return f"{site_url.removesuffix('index.html').rstrip('/')}/{page_name(lecture)}.html#{quote(anchor(section))}"
