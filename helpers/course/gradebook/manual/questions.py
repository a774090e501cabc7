"""The cells of a problem set that a person marks, each with its prompt and the code that it is about."""

import re
from dataclasses import dataclass

from traitlets.config import Config

from helpers.course.assignment.model import ID_CELL, ProblemSet, TemplateCell, exercises_in
from helpers.course.gradebook.manual.rubrics import Scheme

HEADING = re.compile(r"^(#{1,6})[ \t]+(.+?)(?:[ \t]*\([\d.]+ points?\))?[ \t]*$", re.MULTILINE)
# “3a”, “part 3” or a name in backticks.
REFERENCE = re.compile(r"\b(\d+[a-z])\b|\b[Pp]art (\d+)\b|`(\w+)")
CODE = ("answer", "given", "test")


@dataclass(frozen=True)
class WrittenQuestion:
    index: int
    template: TemplateCell
    title: str
    # This and the background have {{placeholders}} where each student has numbers of their own.
    prompt: str
    # The opening of the section that the question stands in.
    background: str
    scheme: Scheme
    # The indices of the code cells that the answer may rest on.
    related: tuple[int, ...]

    @property
    def is_task(self) -> bool:
        return not self.template.is_answer


def written_questions(problem_set: ProblemSet, config: Config) -> dict[str, WrittenQuestion]:
    """Return the manually marked cells by grade id, code cells and nbgrader's tasks included."""
    templates, questions, background = problem_set.with_prompts(problem_set.check_data.prompts), {}, ""
    indices = {template.grade_id: index for index, template in enumerate(templates)}
    for exercise in exercises_in(template for template in templates if template.grade_id != ID_CELL):
        background = exercise.section.text if exercise.section else background
        for index in sorted(indices[name] for name in exercise.written):
            template = templates[index]
            title, prompt = _asked(templates, index)
            scheme = Scheme(template.model, template.cell["cell_type"] == "code", config)
            related = _related(problem_set, index, f"{prompt} {scheme.guidance} {[i.text for i in scheme.items]}")
            questions[template.grade_id] = WrittenQuestion(
                index, template, title, prompt, background.strip(), scheme, related
            )
    return questions


def _asked(templates: tuple[TemplateCell, ...], index: int) -> tuple[str, str]:
    """Return a cell's title and prompt: the text above it, back to a heading or to the question before."""
    passages = [] if templates[index].is_answer else [templates[index].released]
    for template in reversed(templates[:index]):
        if passages and (template.points is not None or HEADING.search(passages[0])):
            break
        if template.role == "prose":
            passages.insert(0, template.released)
    text = "\n\n".join(passages)
    if (heading := HEADING.search(text)) and len(heading[1]) > 1:
        return heading[2], text[heading.end() :].strip()
    return templates[index].grade_id, text


def _related(problem_set: ProblemSet, index: int, text: str) -> tuple[int, ...]:
    """Return the indices of the code cells that a question refers to, then those of its own section."""
    templates = problem_set.templates
    openings = (
        n for n in range(index + 1) if templates[n].role == "prose" and re.search(r"(?m)^##? ", templates[n].released)
    )
    start = max(openings, default=0)
    labels, parts, names = ({found[kind] for found in REFERENCE.findall(text)} - {""} for kind in range(3))
    code = [n for n, template in enumerate(templates[:index]) if template.role in CODE and template.grade_id != ID_CELL]
    code = [n for n in code if templates[n].grade_id not in problem_set.check_data.prompts]
    using = {n for n in code if names & set(re.findall(r"\w+", templates[n].released))}
    using_ids = {templates[n].grade_id for n in using}
    named = {
        name
        for each in problem_set.exercises
        if each.number in labels or each.number[:-1] in parts or using_ids & {*each.stubs, *each.parts}
        for name in (*each.stubs, *each.parts)
    }
    first = [n for n in code if n in using or templates[n].grade_id in named]
    indices = dict.fromkeys([*first, *(n for n in code if n >= start)])
    # A typed number can be judged only beside the numbers that the student was given.
    return tuple(
        m for n in indices for m in (n - 1, n) if m == n or templates[m].grade_id in problem_set.check_data.prompts
    )
