"""Markdown, maths and code as HTML that runs nothing and loads nothing."""

import re
import secrets
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache
from html import escape, unescape
from xml.etree.ElementTree import Element, tostring

import mistune
import nh3
from latex2mathml.converter import convert_to_element
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from helpers.checks.prompt_figures import DRAWN, with_pictures
from helpers.course.pages.line_breaks import with_line_breaks

LONGEST_TEXT = 20_000
LONGEST_FORMULA = 2_000

# As in Jupyter, maths is lifted out first, so that its underscores and bars are not read as Markdown.
CODE_OR_MATHS = re.compile(
    r"(?P<code>^ *(?P<fence>```|~~~).*?(?:^ *(?P=fence)|\Z)|``[^\n]+?``|`[^`\n]+`|\\\$)"
    r"|\$\$(?P<block>.+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>[a-zA-Z]+\*?)\}.+?\\end\{(?P=name)\})"
    # R's `pca$x` and a price such as `$5 or $6` open no formula.
    r"|(?<=[\w)\]])\$(?=[A-Za-z`][^$]*(?:\s\$|\$[\w\\]|\(\$))|\$(?=\d[^$]*\s\$\d)"
    r"|\$(?P<inline>(?:[^$\n\\]|\\.|\n(?!\s*\n))+?)\$"
    # In `2*a*b` and `x**2` a star is arithmetic.
    r"|(?P<stars>(?<=[\w)\]])\*\*?(?=[\w(]))",
    re.DOTALL | re.MULTILINE,
)
FENCED = re.compile(r"^ *(```|~~~)[\w+-]* *\n(.*?)(?:\n? *\1 *$\n?|\Z)", re.DOTALL | re.MULTILINE)
GAP_OR_GROUP = re.compile(r"(?P<gap>\\q?quad\b)|(?P<open>\{|\\(?:begin|left)\b)|(?P<close>\}|\\(?:end|right)\b)|\\.")
# A macro can expand without end.
MACRO = re.compile(r"\\(?:(?:re)?new(?:command|environment)|[gex]?def|let|DeclareMathOperator)(?![a-zA-Z])")
GROUP = r"\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{(?:\\.|[^{}\\]|\{[^{}]*\})*\})*\})*\}"
DEFINITION = re.compile(rf"{MACRO.pattern}\*?\s*\{{?(\\[a-zA-Z]+)\}}?(?:\[\d\]|#\d|\s)*{GROUP}")
LABEL = re.compile(r"\\label\s*\{[^{}]*\}")
# Environments as latex2mathml knows them. As in Jupyter, no line is numbered.
ENVIRONMENTS = {r"\{align(?:ed)?\}": "{align*}", r"\{gather(?:ed|\*)?\}": "{matrix}"}
# Chrome ignores `mathvariant`, and a style sheet cannot imitate these three, so they need their own characters.
ALPHABETS = {"double-struck": "DOUBLE-STRUCK", "script": "SCRIPT", "fraktur": "FRAKTUR|BLACK-LETTER"}
LETTERS = {
    (variant, unicodedata.normalize("NFKC", letter)): letter
    for letter in map(chr, [*range(0x2102, 0x2135), *range(0x1D400, 0x1D800)])
    for variant, word in ALPHABETS.items()
    if re.match(rf"(?:MATHEMATICAL )?(?:{word}) (?:CAPITAL|SMALL|DIGIT)", unicodedata.name(letter, ""))
}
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
    allowed_classes={
        "mover": {"bar"},
        "mrow": {"matrix", "boxed"},
        "span": {"formulas", "formula"},
        "math": {"continued"},
    },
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
    """Render the author's Markdown, with its figures. Harmless HTML, such as <details>, is kept."""
    token, images = f"x{secrets.token_hex(8)}x", []

    def lift(found: re.Match[str]) -> str:  # The cleaner lets no picture through.
        images.append(f'<img class="given" src="{found["url"]}" alt="{escape(found["alt"])}">')
        return f"{token}{len(images) - 1}x"

    html = _render(DRAWN.sub(lift, with_pictures(text)), WITH_HTML)
    return Markup(re.sub(rf"{token}(\d+)x", lambda found: images[int(found[1])], html))


@lru_cache(maxsize=1024)
def title_line(text: str) -> Markup:
    """Render the author's heading, which may hold maths or code. A leading “1.” does not start a list."""
    html = prompt(re.sub(r"^(\d+)\.", r"\1\\.", text))
    return Markup(str(html).strip().removeprefix("<p>").removesuffix("</p>"))


def answer(text: str) -> Markup:
    """Render a student's Markdown. Any HTML in it is shown as they typed it."""
    return _render(shortened(text), WITHOUT_HTML)


def comment(text: str) -> Markup:
    """Render a marker's comment as plain text. Only `code`, fenced blocks and maths are formatted."""
    return _render(shortened(text), _plain)


def _plain(text: str) -> str:
    parts = FENCED.split(text.expandtabs(4))
    del parts[1::3]  # the fences; prose and code now alternate
    return "".join(
        f"<pre><code>{escape(part)}</code></pre>" if place % 2 else _paragraph(part)
        for place, part in enumerate(parts)
        if part.strip()
    )


def _paragraph(text: str) -> str:
    text = re.sub(r"(`+)([^`\n]+)\1", r"`\2`", text.replace("\\$", "$")).strip("\n").rstrip()
    kept = (re.sub(r" (?= )|(?<= ) |^ ", "&nbsp;", line) for line in str(sentence(text)).splitlines())
    return f"<p>{'<br>'.join(kept)}</p>"


def sentence(text: str) -> Markup:
    """Render a check's message, which may quote the student, as plain text. Only `code` is formatted."""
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
        return Markup(CLEANER.clean(with_line_breaks(with_maths(text, markdown))))
    except RecursionError:
        return Markup("<pre>{}</pre>").format(text)


def with_maths(text: str, markdown: Callable[[str], object], macros: dict[str, str] | None = None) -> str:
    """Render text with `markdown`, and its formulas as MathML. The result is not cleaned, so it may be unsafe.

    Macros are expanded only if `macros` is given. It collects their definitions, for later calls too.
    """
    token, formulas = f"x{secrets.token_hex(8)}x", []

    def lift(match: re.Match[str]) -> str:
        if match["code"] or match[0] == "$":
            return match[0]
        formulas.append(match["stars"] or _maths(match.groupdict(), match[0], macros))
        return f"{token}{len(formulas) - 1}x"

    html = str(markdown(CODE_OR_MATHS.sub(lift, text)))
    return re.sub(rf"{token}(\d+)x", lambda match: formulas[int(match[1])], html)


def _maths(found: Mapping[str, str | None], typed: str, macros: dict[str, str] | None) -> str:
    """MathML, or the formula as it was typed where it cannot be converted."""
    latex, as_typed = found["inline"] or found["block"] or typed, f'<code class="latex">{escape(typed)}</code>'
    if len(latex) > LONGEST_FORMULA:
        return as_typed
    if macros is not None:
        macros |= {found[1]: found[0].replace(r"\renew", r"\new", 1) for found in DEFINITION.finditer(latex)}
        latex = DEFINITION.sub("", latex)
    if MACRO.search(latex):
        return as_typed
    if not latex.strip():
        return ""
    preamble = _definitions(latex, macros or {})
    try:
        if found["inline"]:
            return _mathml(latex, "inline", preamble)
        pieces = (_mathml(piece, "block", preamble) for piece in _pieces(latex))
        return f'<span class="formulas">{"".join(pieces)}</span>'
    except Exception:  # latex2mathml's errors share no base class.
        return as_typed


def _definitions(latex: str, macros: Mapping[str, str]) -> str:
    """The definitions that a formula needs, so that a faulty one spoils no other formula."""
    needed = [latex]
    for text in needed:  # It grows, as one macro can use another.
        used = {macros[name] for name in re.findall(r"\\[a-zA-Z]+", text) if name in macros}
        needed += sorted(used.difference(needed))
    return "".join(reversed(needed[1:]))


def _pieces(latex: str) -> list[str]:
    """Split a displayed formula at each top-level `quad`, so that it can wrap on a narrow screen."""
    pieces, start, depth = [], 0, 0
    for found in GAP_OR_GROUP.finditer(latex):
        depth += bool(found["open"]) - bool(found["close"])
        if found["gap"] and not depth:
            pieces.append(latex[start : found.start()])
            start = found.end()
    return [piece for piece in (*pieces, latex[start:]) if piece.strip()]


def _mathml(latex: str, display: str, preamble: str) -> str:
    """Convert LaTeX to MathML, and work round what browsers show badly. `preamble` defines its macros."""
    known = LABEL.sub("", latex)
    for pattern, environment in ENVIRONMENTS.items():
        known = re.sub(pattern, environment, known)
    tree = convert_to_element(preamble + known, display=display)
    # latex2mathml's own serialiser lets the HTML in a \text{} through.
    for node in tree.iter():
        node.text = node.text and unescape(node.text)
        _adapt_to_browsers(node)
    for over in [*tree.iterfind(".//mover[mo='¯']"), *tree.iterfind(".//mover[mo='―']")]:
        over.attrib = {
            "accent": "true",
            "class": "bar",
        }  # A font's bar touches the letter, so the style sheet draws it.
        over[-1].text = "‾"
    tree.set("alttext", latex)  # Feedback as a notebook, or as plain text, shows the formula from this.
    mathml = tostring(tree, encoding="unicode")
    mathml = FUNCTION.sub(r'\1<mspace width="0.167em"></mspace>', mathml)
    # Brackets stretch only in a maths font, which not every computer has, so a matrix's are drawn by the style sheet.
    return BRACKETED.sub(r'<mrow class="matrix">\1</mrow>', SIGN.sub(r'\1<mo form="prefix">\2', mathml))


def _adapt_to_browsers(node: Element) -> None:
    """Rewrite an element that a browser would show wrongly, or raise ValueError if it cannot be shown."""
    text = node.text or ""
    if re.search(r"\\[a-zA-Z]", text) or text.count("$") > 1:
        raise ValueError(f"{text} was not converted")
    if node.tag == "mi" and text == "~":
        node.tag, node.text = "mo", "∼"
    if node.tag == "menclose":
        if node.attrib.pop("notation") != "box":
            raise ValueError("Chrome draws no enclosure")
        node.tag, node.attrib = "mrow", {"class": "boxed"}
    if (variant := node.get("mathvariant", "")) in ALPHABETS:
        node.text = "".join(LETTERS.get((variant, letter), letter) for letter in text)
        del node.attrib["mathvariant"]
