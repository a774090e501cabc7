"""A lecture's Markdown as HTML that loads nothing from elsewhere."""

import base64
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import mistune
from bs4 import BeautifulSoup, Comment, NavigableString, Tag

from helpers.course.errors import CourseError
from helpers.course.pages import markup
from helpers.course.pages.site_links import anchor
from helpers.course.site.pictures import Pictures

RENDERER = mistune.HTMLRenderer(escape=False, allow_harmful_protocols=True)  # Or it drops a pasted picture.
MARKDOWN = mistune.create_markdown(renderer=RENDERER, plugins=markup.PLUGINS)


@dataclass
class Prose:
    """Renders the lecture at `path`. `pages` has the address of each notebook that is on the site."""

    path: Path
    pages: Mapping[Path, str]
    pictures: Pictures
    left_out: list[str] = field(default_factory=list)
    not_typeset: list[str] = field(default_factory=list)
    macros: dict[str, str] = field(default_factory=dict)

    def markdown(self, text: str, attachments: Mapping[str, Mapping[str, str]] | None = None) -> list[Tag]:
        return self.html(markup.with_maths(text, MARKDOWN, self.macros), attachments)

    def html(self, text: str, attachments: Mapping[str, Mapping[str, str]] | None = None) -> list[Tag]:
        """Adapt HTML to the site, and return its top-level elements: paragraphs, lists, tables and so on."""
        soup = BeautifulSoup(text, "html.parser")
        for unseen in [
            *soup.select("script, style, link"),
            *soup.find_all(string=lambda text: isinstance(text, Comment)),
        ]:
            unseen.extract()
        self.not_typeset += [" ".join(formula.text.split()) for formula in soup.select("code.latex")]
        for tag in soup.select("a[href], [src]"):
            address = str(tag.get("src", tag.get("href")))
            try:
                if tag.has_attr("src"):
                    self._bring_along(tag, soup, attachments or {})
                else:
                    self._relink(tag, soup)
            except (ValueError, OSError) as error:
                raise CourseError(f"the link or picture {address[:80]!r} cannot be read") from error
        for formula in soup.select("math[display=inline]"):
            _keep_punctuation_with(formula, soup)
        for loose in soup.find_all(string=True, recursive=False):
            if loose.text.strip():
                loose.wrap(soup.new_tag("p"))
        return [child for child in soup.children if isinstance(child, Tag) and str(child) != "<p></p>"]

    def _relink(self, link: Tag, soup: BeautifulSoup) -> None:
        """Point a link to a notebook at its page. A link to any other local file becomes that file's name."""
        target = urlsplit(str(link["href"]))
        if target.scheme or target.netloc:
            return
        page = self.pages.get((self.path.parent / unquote(target.path)).resolve()) if target.path else "."
        if page:
            section = f"#{anchor(unquote(target.fragment))}" if target.fragment else ""
            link["href"] = (page if target.path else self.pages[self.path]) + section
        else:
            link.insert_after(" (", soup.new_tag("code", string=unquote(target.path).removeprefix("../")), ")")
            link.unwrap()

    def _bring_along(self, tag: Tag, soup: BeautifulSoup, attachments: Mapping[str, Mapping[str, str]]) -> None:
        """Copy an embedded picture into the site, or replace it by its description if it is not in lectures/."""
        source = str(tag["src"])
        name = unquote(source.removeprefix("attachment:"))
        file = (self.path.parent / name).resolve()
        if source.startswith("data:"):
            return
        if attachments.get(name):
            kind, encoded = next(iter(attachments[name].items()))
            content = encoded.encode() if encoded.lstrip().startswith("<") else base64.b64decode(encoded)
            tag["src"] = self.pictures.file(content, mimetypes.guess_extension(kind) or "")
        elif tag.name == "img" and file.is_relative_to(self.path.parent) and file.is_file():
            tag["src"] = self.pictures.file(file.read_bytes(), file.suffix)
        else:
            self.left_out.append(source)
            words = f"[{tag.get('alt') or tag.get('title') or source}]"
            is_online = urlsplit(source).scheme in ("http", "https")
            tag.replace_with(soup.new_tag("a", href=source, string=words) if is_online else words)


def _keep_punctuation_with(formula: Tag, soup: BeautifulSoup) -> None:
    """Join a formula to the punctuation after it, which a browser would otherwise put on the next line."""
    after = formula.next_sibling
    if isinstance(after, NavigableString) and (marks := re.match(r"[.,;:?!)]+", after)):
        formula.wrap(soup.new_tag("span", attrs={"class": "unbroken"})).append(marks[0])
        after.replace_with(after[marks.end() :])
