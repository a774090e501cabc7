"""A unit's questions on concepts, which practice notebooks and reading pages both take from one Markdown file."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

from anyascii import anyascii

from helpers.checks.failures import Place
from helpers.course.errors import CourseError
from helpers.questions.draw import Draw
from helpers.questions.values import Choice

CONCEPTS_FILE = "concepts.md"
OPTION = re.compile(r"^ ?[-*+] +\[([ xX]?)\] *", re.MULTILINE)
SEE = re.compile(r"^See: *(?:lecture (\d+), *)?(.+?) *\Z", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Option:
    text: str
    explanation: str
    is_right: bool


@dataclass(frozen=True)
class Concept:
    """A multiple-choice question. Its options are shuffled, in the same way on every machine."""

    title: str
    prompt: str
    options: tuple[Option, ...]
    see: Place

    @property
    def name(self) -> str:
        return "_".join(["concept", *re.findall("[a-z0-9]+", anyascii(self.title).lower())])

    def asked(self, shift: int = 0) -> tuple[str, Choice]:
        """Return the prompt with its options, moved on by `shift` places, and the question that marks it."""
        options = dict(zip(ascii_lowercase, self.options[shift:] + self.options[:shift], strict=False))
        [right] = [letter for letter, option in options.items() if option.is_right]
        wrong = {letter: option.explanation for letter, option in options.items() if letter != right}
        choice = Choice(self.name, right, see=self.see, wrong=wrong)
        choice.worked(f"**{right}.** {options[right].text}\n\n{options[right].explanation}")
        lines = (f"- **{letter}.** {option.text}" for letter, option in options.items())
        return "\n".join([self.prompt, "", *lines]), choice


def read_concepts(folder: Path) -> list[Concept]:
    """Return the questions in this unit's folder in source/practice/, or none if it has no such file."""
    if not (path := folder / CONCEPTS_FILE).is_file():
        return []
    try:
        text = path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError:
        raise CourseError(f"{path} cannot be read. Save it as UTF-8.") from None
    before, *sections = re.split(r"(?m)^## +", text)
    if OPTION.search(before):
        raise CourseError(f"{path}: each question starts with a heading, such as `## A title`.")
    concepts: dict[str, Concept] = {}
    # The right options take each place in turn, so that none is a better guess.
    first = (draw := Draw(folder.name)).whole(0, 11)
    for section, place in zip(sections, draw.shuffled(range(first, first + len(sections))), strict=True):
        title, _, body = (each.strip() for each in section.partition("\n"))
        try:
            concept = _concept(title, body, re.split(r"\D", folder.name)[0], place)
            if concepts.setdefault(concept.name, concept) is not concept:
                raise ValueError("needs a title of its own")
        except ValueError as error:
            raise CourseError(f"{path}: the question “{title}” {error}.") from None
    return list(concepts.values())


def _concept(title: str, body: str, unit: str, place: int) -> Concept:
    if not (see := SEE.search(body)) or not (lecture := see[1] or unit):
        raise ValueError("must end with a line such as `See: lecture 2, Variance explained`")
    prompt, *pieces = OPTION.split(body[: see.start()])
    options = []
    for tick, piece in zip(pieces[::2], pieces[1::2], strict=True):
        text, _, explanation = piece.partition("\n")
        options.append(Option(text.strip(), " ".join(explanation.split()), bool(tick.strip())))
    if not 2 <= len(options) <= len(ascii_lowercase) or sum(option.is_right for option in options) != 1:
        raise ValueError("needs one option that starts with `- [x]`, and 1 to 25 that start with `- [ ]`")
    if not all(option.text and option.explanation for option in options):
        raise ValueError("needs a text for each option, and an explanation on the line under it")
    *others, right = sorted(Draw(title).shuffled(options), key=lambda option: option.is_right)
    others.insert(place % len(options), right)
    return Concept(title, prompt.strip(), tuple(others), (int(lecture), see[2]))
