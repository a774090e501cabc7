"""Makes a student's text and outputs safe for Formgrader, which shows a notebook's HTML as it is."""

import base64
import html
import re
import textwrap
from typing import Any

import nh3

from helpers.course.sandbox.codec import identifier

Output = dict[str, Any]

LONGEST_TEXT = 20_000
LONGEST_MARKDOWN = 5_000_000
MOST_OUTPUTS = 100
PICTURES = {"image/png": b"\x89PNG\r\n\x1a\n", "image/jpeg": b"\xff\xd8\xff"}
TAG_NAMES = "b|blockquote|br|caption|code|del|div|em|h1|h2|h3|h4|h5|h6|hr|i|li|ol|p|pre|span|strong|sub|sup|u|ul"
TAGS = {*TAG_NAMES.split("|"), "table", "tbody", "td", "tfoot", "th", "thead", "tr"}
# In rendered markdown every `<` starts a tag, and each must be one of these.
HARMLESS_TAG = re.compile(
    rf"""</?(?:{"|".join(TAGS)}|a|img)(?:\ (?:
        (?:alt|title|start|width|height)="[^"<>]*" | class="(?:highlight|anchor-link|[a-z][a-z0-9]?)" | id="[^"<>]*"
        | style="text-align:\ ?\w+" | href="(?:https?://|mailto:|\#)[^"<>]*"
        | src="data:image/(?:png|jpeg);base64,[\w+/=\s]*"
    ))*\ ?/?>""",
    re.VERBOSE,
)
# With these, MathJax makes links, loads scripts or restyles the page.
ACTIVE_TEX = re.compile(r"\\(href|require|style|class|cssId|mmlToken|unicode|bbox|csname)\b")
CODE = r"(?P<code>^ *(?P<fence>```|~~~).*?(?:^ *(?P=fence)|\Z)|``[^\n]+?``|`[^`\n]+`)"
START_OF_TAG = re.compile(rf"{CODE}|\$\$.+?\$\$|\$[^$\n]+\$|\\.|(?P<bracket><)", re.DOTALL | re.MULTILINE)
MAY_BE_ACTIVE = re.compile(r"<[A-Za-z/!?]|\][(:]|```|~~~|&#|&bsol")


def safe_markdown(text: str, attachments: dict[str, Output] | None = None) -> str:
    """Return the text if it renders harmlessly, or else with its tags escaped or broken, or else quoted as code.

    A space after `<` ends a tag and changes nothing in maths.
    """
    text = within_bounds(text)
    if _is_harmless(text, attachments):
        return text
    broken = re.sub(r"<(?=[A-Za-z/!?])", "< ", text)
    escaped = START_OF_TAG.sub(lambda found: r"\<" if found["bracket"] else found[0], text)
    for attempt in (escaped, broken, re.sub(r"\](?=[(:])", "] ", broken)):
        if _is_harmless(attempt, attachments):
            return attempt
    return textwrap.indent("\n".join(broken.splitlines()), "    ", lambda line: True)


def within_bounds(text: str) -> str:
    return text if len(text) <= LONGEST_MARKDOWN else text[:LONGEST_TEXT] + "\n\n… (cut short)"


def _is_harmless(text: str, attachments: dict[str, Output] | None) -> bool:
    if not MAY_BE_ACTIVE.search(text):
        return not ACTIVE_TEX.search(text)
    if len(re.sub(r"base64,[\w+/=]*", "", text)) > LONGEST_TEXT:  # The renderer is slow on long, odd input.
        return False
    from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

    try:
        page = MarkdownWithMath(renderer=IPythonRenderer(escape=False, attachments=attachments or {})).render(text)
    except Exception:
        return False
    rest = HARMLESS_TAG.sub("", page)
    return "<" not in rest and not ACTIVE_TEX.search(html.unescape(rest))


def safe_attachments(attachments: Any) -> dict[str, Output]:
    named = attachments.items() if isinstance(attachments, dict) else ()
    kept = {name: _pictures(bundle) for name, bundle in named if name.isprintable() and isinstance(bundle, dict)}
    return {name: bundle for name, bundle in kept.items() if bundle}


def _pictures(bundle: Output) -> Output:
    kept = {}
    for kind, magic in PICTURES.items():
        try:
            picture = base64.b64decode("".join(data) if isinstance(data := bundle[kind], list) else data)
        except (KeyError, ValueError, TypeError):
            continue
        if picture.startswith(magic):
            kept[kind] = base64.b64encode(picture).decode()
    return kept


def safe_text(text: Any, longest: int = LONGEST_TEXT) -> str:
    return text[:longest].encode(errors="replace").decode() if isinstance(text, str) else ""


def error_output(name: str, text: str, lines: list[str] | None = None) -> Output:
    name, text = identifier(name), safe_text(text)
    shown = [safe_text(line) for line in lines or [f"{name}: {text}"]]
    return {"output_type": "error", "ename": name, "evalue": text, "traceback": shown}


class OutputFilter:
    """Turns what the sandbox says it showed into notebook outputs, within one budget for the notebook."""

    def __init__(self, room: int) -> None:
        self.room = room
        self.has_cut = False

    def keep(self, claimed: Any) -> list[Output]:
        outputs = []
        for raw in claimed[:MOST_OUTPUTS] if isinstance(claimed, list) else ():
            if isinstance(raw, dict) and (output := self._display(raw["data"]) if "data" in raw else self._stream(raw)):
                outputs.append(output)
        return outputs

    def _stream(self, raw: Output) -> Output | None:
        name = "stderr" if raw.get("name") == "stderr" else "stdout"
        text = self._text(raw.get("text"))
        return {"output_type": "stream", "name": name, "text": text} if text else None

    def _display(self, bundle: Any) -> Output | None:
        if not isinstance(bundle, dict):
            return None
        data = _pictures(bundle)
        if page := safe_text(bundle.get("text/html"), 10 * LONGEST_TEXT):
            page = nh3.clean(page, tags=TAGS, attributes={cell: {"colspan", "rowspan"} for cell in ("td", "th")})
            if page.strip() and not ACTIVE_TEX.search(html.unescape(re.sub("<[^>]*>", "", page))):
                data["text/html"] = page
        if prose := safe_text(bundle.get("text/markdown")):
            data["text/markdown"] = safe_markdown(prose)
        data = {kind: value for kind, value in data.items() if self._fits(value)}
        if text := self._text(bundle.get("text/plain")):
            data["text/plain"] = text
        return {"output_type": "display_data", "data": data, "metadata": {}} if data else None

    def _text(self, claimed: Any) -> str:
        text = safe_text(claimed)
        if not text or not self._fits(text):
            return ""
        self.has_cut |= len(claimed) > len(text)
        return text + "\n… (cut short)\n" * (len(claimed) > len(text))

    def _fits(self, value: str) -> bool:
        if (size := len(value.encode()) + 100) > self.room:
            self.has_cut = True
            return False
        self.room -= size
        return True
