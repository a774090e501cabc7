"""What a slide keeps of a long paragraph."""

import copy
import re

from bs4 import NavigableString, Tag
from bs4.element import PageElement

MOST_WORDS = 42
OPENING_WORDS = 32
FEWEST_WORDS = 15
SENTENCE_END = re.compile(r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!e\.g\.)(?<!i\.e\.)(?= )|(?<=[.?!][)\"”])(?= )")

Sentence = list[PageElement]


def shortened(element: Tag, leads_on: bool = False) -> Tag:
    """A copy in which long paragraphs and list items keep their opening, and any sentence with bold type.

    A paragraph that `leads_on` to a formula or a list keeps its last sentence too.
    """
    element = copy.copy(element)
    for passage in [element] if element.name == "p" else element.select(":scope > li"):
        sentences = _sentences(passage)
        if sum(map(_words, sentences)) <= MOST_WORDS or passage.select("math[display=block], p, li, img"):
            continue
        passage.clear()
        words = 0
        for place, sentence in enumerate(sentences):
            is_needed = words < FEWEST_WORDS or (leads_on and place == len(sentences) - 1)
            words += _words(sentence)
            if words <= OPENING_WORDS or is_needed or any(_is(part, "strong") for part in sentence):
                passage.extend(sentence)
    return element


def _sentences(passage: Tag) -> list[Sentence]:
    sentences: list[Sentence] = [[]]
    for child in passage.children:
        if isinstance(child, Tag):
            sentences[-1].append(child)
            is_lead_in = child.name == "strong" and len(child.text.split()) <= 4  # Such as “Step 1.”
            if child.name in ("strong", "span") and child.text.endswith((".", "?")) and not is_lead_in:
                sentences.append([])
        else:
            first, *others = map(NavigableString, SENTENCE_END.split(child.text))
            sentences[-1].append(first)
            sentences += [[other] for other in others]
    return [sentence for sentence in sentences if sentence]


def _words(sentence: Sentence) -> int:
    return len("".join(part.text for part in sentence).split())


def _is(part: PageElement, name: str) -> bool:
    return isinstance(part, Tag) and part.name == name
