"""Lets long formulas wrap on a narrow screen. No browser breaks a <math> element, so each becomes several."""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

MATH = re.compile(r"<math xmlns.*?</math>", re.DOTALL)
# About as many characters as a formula can have in half of a phone's line.
SHORT = 14
BREAKS = {"=", "≈", "+", "−", "≤", "≥", "⇒"}


def with_line_breaks(html: str) -> str:
    """Cut each long formula before its signs. The later pieces have the class `continued`."""
    return MATH.sub(lambda found: _cut(found[0]), html)


def _cut(mathml: str) -> str:
    try:
        math = fromstring(re.sub(r' xmlns="[^"]*"', "", mathml, count=1))
    except ParseError:  # An author's own MathML.
        return mathml
    if len(math) != 1 or math[0].tag != "mrow" or math[0].attrib or _length(math) <= SHORT:
        return mathml
    pieces = [Element("math", math.attrib)]
    for node in math[0]:
        is_break = node.tag == "mo" and node.text in BREAKS and node.get("form") != "prefix"
        if is_break and _length(pieces[-1]) > SHORT / 3:
            pieces.append(Element("math", {"display": math.get("display", "inline"), "class": "continued"}))
            pieces[-1].append(Element("mi"))  # Or the sign would be spaced as that of a number.
        pieces[-1].append(node)
    if len(pieces) == 1:
        return mathml
    joined = "".join(tostring(piece, encoding="unicode") for piece in pieces)
    return f'<span class="formula">{joined}</span>' if math.get("display") == "block" else joined


def _length(node: Element) -> int:
    return len("".join(node.itertext()))
