"""Converts a finished feedback page to a notebook, which therefore holds nothing that the page does not."""

import re
from collections.abc import Iterator
from html import escape

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString, PageElement
from nbformat.v4 import new_markdown_cell, new_notebook, writes

from helpers.course.submissions.notebooks import FEEDBACK_HEADING

PREFACE = (
    f"{FEEDBACK_HEADING}\n\n"
    "Canvas gives feedback the name of the file that you handed in. Do not save this over your own notebook, and do "
    "not hand it in. There is nothing here to run."
)
# Jupyter drops a page's style sheet, but has boxes of its own that suit each theme.
ALERTS = {"none": "danger", "ungraded": "danger", "partial": "warning", "needs-review": "warning", "full": "success"}
KEPT = "a b blockquote code del details div em h1 h2 h3 h4 i kbd li ol p pre strong sub summary sup table tbody td th \
thead tr ul"
# With these a formula could link, load or restyle, or end early.
MORE_THAN_MATHS = re.compile(
    r"\\(?:href|url|style|class|cssId|data|require|bbox|unicode|mmlToken|includegraphics)|[$`]"
)


def feedback_notebook(page: str) -> str:
    texts = [PREFACE, *(f"<div>{html}</div>" for part in sections(page) if (html := _html(part).strip()))]
    cells = [new_markdown_cell(text, id=f"feedback-{n}", metadata={"editable": False}) for n, text in enumerate(texts)]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}  # Or Jupyter asks for one.
    return str(writes(new_notebook(cells=cells, metadata={"kernelspec": kernel})))


def sections(page: str) -> Iterator[Tag]:
    """Yield the parts of the page from top to bottom, with each formula as it was typed."""
    soup = BeautifulSoup(page, "html.parser")
    for unseen in soup.select("head, style, .spoken, math.continued"):
        unseen.decompose()
    for formula in soup.select("math"):
        formula.string = " ".join(str(formula.get("alttext") or formula.get_text()).split())
    yield from soup.select("body > :not(main), body > main > *")


def _html(node: PageElement) -> str:
    """Return an element as HTML that Jupyter shows. It is one line, as an empty line would switch to Markdown."""
    if not isinstance(node, Tag):
        return _text(node) if type(node) is NavigableString else ""
    if node.name == "math":
        return _formula(node)
    if node.name in ("br", "hr"):
        return f"<{node.name}>"
    if node.name == "img":
        return f'<img src="{_escaped(str(node["src"]))}" alt="{_escaped(str(node.get("alt", "")))}" width="560">'
    inner, classes = "".join(map(_html, node.children)), node.get_attribute_list("class")
    if "note" in classes:
        tone = next((ALERTS[each] for each in classes if each in ALERTS), "info")
        return f'<div class="alert alert-{tone}">{inner}</div>'
    if "written" in classes:
        return f"<blockquote>{inner}</blockquote>"
    if "label" in classes or "score" in classes:
        return f"<p><strong>{inner}</strong></p>"
    if "tag" in classes:
        return f"· <strong>{inner}</strong>"
    if node.name == "ol" and node.find_parent("nav"):  # The titles have their own numbers.
        return f"<ul>{inner}</ul>"
    if node.name not in KEPT.split() or (node.name == "a" and str(node.get("href", "#")).startswith("#")):
        return inner + "<hr>" * (node.name == "article")
    kept = "".join(f' {name}="{_escaped(str(node[name]))}"' for name in ("href", "start", "dir") if node.has_attr(name))
    style = ' style="margin-left: 0"' if node.name == "table" else ""
    return f"<{node.name}{kept}{style}>{inner}</{node.name}>"


def _text(node: NavigableString) -> str:
    """Escape text, and wrap each $ and backslash in an element, so that MathJax takes none for a delimiter."""
    text = node if node.find_parent("pre") else re.sub(r"\s+", " ", node, flags=re.ASCII)
    return re.sub(r"&#(?:36|92);", r"<span>\g<0></span>", _escaped(text))


def _escaped(text: str) -> str:
    return re.sub(r"[$\\`\n\r]", lambda found: f"&#{ord(found[0])};", escape(text))


def _formula(node: Tag) -> str:
    latex = node.get_text()
    if MORE_THAN_MATHS.search(latex):
        return f"<code>{_escaped(latex)}</code>"
    fence = "$$" if node.get("display") == "block" else "$"
    return "<span>{0}{1}{0}</span>".format(fence, latex.replace("<", r"\lt ").replace(">", r"\gt "))
