"""Markdown, maths and code as HTML that runs nothing and loads nothing."""

import re
import secrets
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

import mistune
import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

LONGEST_TEXT = 20_000
LONGEST_FORMULA = 2_000

# As in Jupyter, maths is lifted out first, so that its underscores and bars are not read as Markdown.
CODE_OR_MATHS = re.compile(
    r"(?P<code>^ *(?P<fence>```|~~~).*?(?:^ *(?P=fence)|\Z)|``[^\n]+?``|`[^`\n]+`|\\\$)"
    r"|\$\$(?P<block>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.+?\\end\{(?P=name)\})"
    # R's `pca$x` and a price such as `$5 or $6` open no formula.
    r"|(?<=[\w)\]])\$(?=[A-Za-z][^$]*[\w)\]]\$[A-Za-z]|[A-Za-z]\w*[ ,.;)][^$]*\s\$)|\$(?=\d[^$]*\s\$\d)"
    r"|\$(?P<inline>(?:[^$\n\\]|\\.|\n(?!\s*\n))+?)\$"
    # In `2*a*b` and `x**2` a star is arithmetic.
    r"|(?P<stars>(?<=[\w)\]])\*\*?(?=[\w(]))",
    re.DOTALL | re.MULTILINE,
)
GAP_OR_GROUP = re.compile(r"(?P<gap>\\q?quad\b)|(?P<open>\{|\\(?:begin|left)\b)|(?P<close>\}|\\(?:end|right)\b)|\\.")
# A macro can expand without end.
MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[gex]?def|let|DeclareMathOperator)(?![a-zA-Z])")
BRACKETED = re.compile(r"<mo[^>]*>\[</mo>(<mtable(?:(?!<mtable).)*?</mtable>)<mo[^>]*>\]</mo>")
# A sign after one of these belongs to the number, but a browser spaces it as a subtraction.
SIGN = re.compile(r"([(\[,=]</mo>)<mo>([−+±])")
# A browser sets “cos θ” as one word.
FUNCTION = re.compile(r"(<mi>(?:cos|sin|tan|log|ln|exp)</mi>)(?=<m[ins])")

TEXT_TAGS = "a b blockquote br code del details em h4 hr i kbd li ol p pre span strong sub summary sup table tbody td \
th thead tr ul"
MATHS_TAGS = "math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd \
mtext mtr munder munderover"
MATHS_ATTRIBUTES = "accent accentunder alttext columnalign display displaystyle fence form linethickness lspace \
mathvariant maxsize minsize movablelimits rspace scriptlevel stretchy width"
CLEANER = nh3.Cleaner(
    tags={*TEXT_TAGS.split(), *MATHS_TAGS.split()},
    attributes={"a": {"href"}, "ol": {"start"}, **{tag: set(MATHS_ATTRIBUTES.split()) for tag in MATHS_TAGS.split()}},
    allowed_classes={"mrow": {"matrix"}, "span": {"formulas"}},
    url_schemes={"https", "http", "mailto"},
    url_relative="deny",
)


class Renderer(mistune.HTMLRenderer):
    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<h4>{text}</h4>\n"  # Below the page's own headings, whatever the writer chose.

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f"<em>[picture: {text}]</em>"


class TextRenderer(Renderer):
    """For a student's words: a link shows where it leads, and leads nowhere."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        return text if text == escape(url) else f"{text} ({escape(url)})"


PLUGINS = ["table", "strikethrough"]
WITH_HTML = mistune.create_markdown(renderer=Renderer(escape=False), plugins=PLUGINS)
WITHOUT_HTML = mistune.create_markdown(renderer=TextRenderer(escape=True), plugins=PLUGINS)


@lru_cache(maxsize=1024)
def prompt(text: str) -> Markup:
    """The author's Markdown, with such HTML as <details>."""
    return _render(text, WITH_HTML)


@lru_cache(maxsize=1024)
def title_line(text: str) -> Markup:
    """The author's heading, which may hold maths or code. Its leading “1.” is not the start of a list."""
    html = prompt(re.sub(r"^(\d+)\.", r"\1\\.", text))
    return Markup(str(html).strip().removeprefix("<p>").removesuffix("</p>"))


def answer(text: str) -> Markup:
    """A student's Markdown. Any HTML in it is shown as they typed it."""
    return _render(shortened(text), WITHOUT_HTML)


def comment(text: str) -> Markup:
    """What the instructor typed in a plain box: not Markdown, but for `code` and maths."""
    return _render(shortened(text), _plain)


def _plain(text: str) -> str:
    lines = str(sentence(text.replace("\\$", "$").strip())).splitlines()
    kept = (re.sub(r" (?= )|(?<= ) |^ ", "&nbsp;", line) for line in lines)
    return f"<p>{'<br>'.join(kept)}</p>"


def sentence(text: str) -> Markup:
    """A check's message, which may quote the student: plain text, but for `code`."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text)))


@lru_cache(maxsize=1024)
def code(text: str) -> Markup:
    return Markup(highlight(shortened(text), PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


def shortened(text: str) -> str:
    if len(text) <= LONGEST_TEXT:
        return text
    return f"{text[:LONGEST_TEXT]}\n\n[{len(text) - LONGEST_TEXT:,} more characters are not shown]"


def _render(text: str, markdown: Callable[[str], object]) -> Markup:
    text = text.encode(errors="replace").decode()
    try:
        return Markup(CLEANER.clean(with_maths(text, markdown)))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(text)


def with_maths(text: str, markdown: Callable[[str], object]) -> str:
    """HTML with its formulas as MathML. It is not cleaned, so it is no safer than the text."""
    token, formulas = f"x{secrets.token_hex(8)}x", []

    def lift(match: re.Match[str]) -> str:
        if match["code"] or match[0] == "$":
            return match[0]
        formulas.append(match["stars"] or _maths(match.groupdict(), match[0]))
        return f"{token}{len(formulas) - 1}x"

    html = str(markdown(CODE_OR_MATHS.sub(lift, text)))
    return re.sub(rf"{token}(\d+)x", lambda match: formulas[int(match[1])], html)


def _maths(found: Mapping[str, str | None], typed: str) -> str:
    """MathML, or the formula as it was typed where it cannot be converted."""
    latex, as_typed = found["inline"] or found["block"] or typed, f'<code class="latex">{escape(typed)}</code>'
    if len(latex) > LONGEST_FORMULA or MACRO.search(latex):
        return as_typed
    try:
        if found["inline"]:
            return _mathml(latex, "inline")
        return f'<span class="formulas">{"".join(_mathml(piece, "block") for piece in _pieces(latex))}</span>'
    except Exception:  # latex2mathml's errors share no base class.
        return as_typed


def _pieces(latex: str) -> list[str]:
    """A formula cannot wrap on a narrow screen, so one that is a row of several is cut at its wide gaps."""
    pieces, start, depth = [], 0, 0
    for found in GAP_OR_GROUP.finditer(latex):
        depth += bool(found["open"]) - bool(found["close"])
        if found["gap"] and not depth:
            pieces.append(latex[start : found.start()])
            start = found.end()
    return [piece for piece in (*pieces, latex[start:]) if piece.strip()]


def _mathml(latex: str, display: str) -> str:
    tree = convert_to_element(latex.replace("{aligned}", "{align*}"), display=display)
    # latex2mathml's own serialiser lets the HTML in a \text{} through.
    for node in tree.iter():
        node.text = node.text and unescape(node.text)
    for over in tree.iterfind(".//mover[mo='¯']"):  # Or the bar of a mean is as small as a dot.
        over.set("accent", "true")
        over[-1].text = "‾"
    tree.set("alttext", latex)  # Feedback as a notebook, or as plain text, shows the formula from this.
    mathml = tostring(tree, encoding="unicode")
    mathml = FUNCTION.sub(r'\1<mspace width="0.167em"></mspace>', mathml)
    # Brackets stretch only in a maths font, which not every computer has, so a matrix's are drawn by the style sheet.
    return BRACKETED.sub(r'<mrow class="matrix">\1</mrow>', SIGN.sub(r'\1<mo form="prefix">\2', mathml))
