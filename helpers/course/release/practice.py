"""A unit's practice notebook: the questions in source/practice/, and the set's numeric ones with other numbers."""

import inspect
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.checks import CheckFailed
from helpers.checks.check_data import PLACEHOLDER, CheckData
from helpers.checks.notebook.cells import grade_id, role
from helpers.checks.practice import check_practice
from helpers.checks.prompt_figures import FIGURE
from helpers.course.assignment import proofs
from helpers.course.assignment.concepts import read_concepts
from helpers.course.assignment.fill import CHECKS_CODE, FOLDED, GIVEN, RULE, using_key
from helpers.course.assignment.model import CHECKS_CELL, ProblemSet, topic_of
from helpers.course.assignment.outline import Block, blocks_of, renumbered
from helpers.course.assignment.source import practice_folders, read_source, shows_numbers_of_key
from helpers.course.errors import CourseError
from helpers.course.folder import PRACTICE as FOLDER
from helpers.course.folder import Course
from helpers.questions.functions import Function
from helpers.questions.key_files import has_key
from helpers.questions.keys import Key, as_data
from helpers.questions.problems import PRACTICE, KeyFault, Problem
from helpers.questions.question import Question
from helpers.questions.typeset import tex
from helpers.questions.values import Choice, Numbers

PREPARED, MOST_SEEDS, FEWEST = 36, 400, 30
REVIEW = Path(FOLDER, "review.ipynb")
PRINTOUT = re.compile(r"^```(?:text)?\n.", re.MULTILINE)
SECTIONS = CONCEPTS, READING, NUMBERS, CODE = "Concepts", "Plots and printouts", "Numbers", "Code"
INTRODUCTION = """# Practice: {title}

Try these after the lecture and before the problem set. Nothing is graded or handed in, and you need no network.

1. Choose **Run → Run All Cells** once, and every question appears.
2. Put your answer in place of the dots and run that cell. It tells you whether you are right and, if it can, what \
went wrong. The solution is folded under it. Type numbers exactly or to three decimals, unless told otherwise.
3. For other numbers or another plot, run the cell with `new_question` again.

You may stop at any time: after a restart you get the same questions. You are ready for the problem set when you get \
fresh ones right without opening a solution. A few days later, try the [review](review.ipynb)."""
REVIEW_INTRODUCTION = """# Review

This notebook mixes the practice questions of several units, as an exam does. It comes back to each kind that you got \
wrong, here or in a unit's practice, until you get one right at the first try.

1. Name the units between the brackets below, as in `review(1, 2, 3)`, and run that cell. If you name none, you get all.
2. Put your answer in the second cell, and run it.
3. Run the first cell again for the next question.

Your progress stays on your computer, in the hidden file `.practice-progress.json` beside this notebook. Delete it to \
start afresh. A hosted notebook such as Colab forgets it when its session ends."""


@dataclass
class Kind:
    """A kind of question: its prepared variants, and for each answer the code that the student completes."""

    name: str
    title: str
    variants: list[dict[str, Any]]
    stubs: dict[str, str]
    section: str = ""

    def __post_init__(self) -> None:
        prompt = self.variants[0]["prompt"]
        self.section = self.section or (READING if FIGURE.search(prompt) or PRINTOUT.search(prompt) else NUMBERS)

    def cells(self) -> Iterator[NotebookNode]:
        """Yield the heading, the cell that draws a question, and the answer cells. Each can run on its own."""
        code = self.variants[0].get("code", "")
        draw = f'from helpers.checks.practice import new_question\n\nnew_question("{self.name}")\n\n{code}'
        yield new_markdown_cell(f"### {self.title}", id=f"about-{self.name}"[:64])
        yield new_code_cell(draw.strip(), id=f"draw-{self.name}"[:64])
        for name, stub in self.stubs.items():
            yield _answer_cell(name, stub, with_numpy=self.variants[0]["questions"][name]["kind"] != "choice")


def practice_notebook(course: Course, problem_set: ProblemSet) -> NotebookNode | None:
    """Build the set's practice notebook, or return None if it has nothing to practise."""
    own = [kind for folder in practice_folders(course, problem_set.assignment) for kind in _own_kinds(folder)]
    from_set = list(_kinds_of_set(course, problem_set))
    if not (kinds := own + from_set):
        return None
    names = [name for kind in kinds for name in {kind.name, *kind.stubs}]
    if twice := [name for name in names if names.count(name) > 1]:
        raise CourseError(
            f"Two practice questions of {problem_set.assignment} are called {twice[0]}. "
            f"Rename the one in {course.source / FOLDER}."
        )
    templates = [each for each in problem_set.templates if each.role == "setup" and each.grade_id != CHECKS_CELL]
    setup = "\n\n".join(each.released for each in templates if from_set and not GIVEN.search(each.released))
    title = topic_of(problem_set.title)
    bank = CheckData(problem_set.assignment, title=title, setup=f"{setup}\nfrom helpers.checks import given")
    for kind in kinds:
        bank.practice[kind.name] = kind.variants
        bank.problem_of.update(dict.fromkeys(kind.variants[0]["values"], kind.name))
    cells = [
        new_markdown_cell(INTRODUCTION.format(title=title), id="introduction"),
        new_code_cell(setup or "import numpy as np", id="setup"),
        new_code_cell(CHECKS_CODE.format(packed=bank.pack()), id=CHECKS_CELL, metadata=FOLDED),
    ]
    for number, section in enumerate(SECTIONS):
        if found := [cell for kind in kinds if kind.section == section for cell in kind.cells()]:
            cells += [new_markdown_cell(f"## {section}", id=f"section-{number}"), *found]
    return new_notebook(cells=cells, metadata=problem_set.metadata)


def review_notebook() -> NotebookNode:
    """Build the review notebook. It holds no questions, and reads those of the practice notebooks beside it."""
    cells = [
        new_markdown_cell(REVIEW_INTRODUCTION, id="introduction"),
        new_code_cell("from helpers.checks.practice import review\n\nreview()", id="draw"),
        _answer_cell("answer", "answer = ...", with_numpy=True),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def faults_in_practice(course: Course, problem_set: ProblemSet, seeds: int) -> Iterator[str]:
    """Prove the questions in the set's folder in source/practice/, each problem with this many sets of numbers."""
    folders = practice_folders(course, problem_set.assignment)
    questions: list[Question] = [concept.asked()[1] for folder in folders for concept in read_concepts(folder)]
    for folder in filter(has_key, folders):
        with using_key(folder) as key:
            questions += [question for question in key.questions.values() if isinstance(question, Function)]
            variants = (each.variant(f"{PRACTICE}/{seed}") for each in key.problems for seed in range(seeds or 1))
            questions += [question for variant in variants for question in variant.questions.values()]
    if questions:
        practice_notebook(course, problem_set)
    for question in questions:
        faults = [*proofs.mistakes_can_be_told_apart(None, question), *_faults_in_marking(question)]
        yield from (f"{question.name}: {fault}" for fault in faults)
    yield from proofs.missing_sections(course, questions)


def _faults_in_marking(question: Question) -> Iterator[str]:
    """Put the right answers and the known mistakes to the marking that the practice notebook does."""
    recorded = as_data(_recorded(question))
    answers = [(answer, "", "a right answer") for answer in (question.right, *question.alternatives)]
    answers += [(each.answer, each.hint, f"the mistake {each.name}") for each in question.mistakes]
    for answer, hint, what in answers:
        try:
            check_practice(question.name, recorded, answer)
            said = ""
        except CheckFailed as failure:
            said = failure.sentence
        if said != hint:
            yield f"{what} is told “{said or 'right'}”"


def _own_kinds(folder: Path) -> Iterator[Kind]:
    """Yield the kinds of question that are written in one folder of source/practice/."""
    for concept in read_concepts(folder):
        asked = [concept.asked(shift) for shift in range(len(concept.options))]
        variants = [_variant(prompt, [choice]) for prompt, choice in asked]
        yield Kind(concept.name, concept.title, variants, {concept.name: _stub(asked[0][1])}, CONCEPTS)
    if not has_key(folder):
        return
    with using_key(folder) as key:
        for problem in key.problems:
            title, prompt = _title_and_prompt(problem, problem.name)
            questions = problem.standard.questions
            variants = _prepared(key, problem, prompt, dict.fromkeys(questions, ""))
            yield Kind(problem.name, title, variants, {name: _stub(each) for name, each in questions.items()})
        for task in (each for each in key.questions.values() if isinstance(each, Function)):
            title, prompt = _title_and_prompt(task.right, task.name)
            yield Kind(task.name, title, [_variant(prompt, [task])], {task.name: _stub(task)}, CODE)


def _title_and_prompt(documented: Any, name: str) -> tuple[str, str]:
    title, _, prompt = inspect.cleandoc(documented.__doc__ or "").partition("\n")
    if not prompt.strip():
        raise KeyFault(f"{name} needs a docstring, with its title on the first line and its prompt below")
    return title.rstrip("."), prompt.strip()


def _kinds_of_set(course: Course, problem_set: ProblemSet) -> Iterator[Kind]:
    """Yield a kind for each of the set's problems that has questions to practise, with the set's own prompts."""
    if not shows_numbers_of_key(course, problem_set.assignment):
        return
    blocks = blocks_of(read_source(course, problem_set.assignment).cells)
    stubs = {each.grade_id: each.released.replace("# YOUR CODE HERE", "").strip() for each in problem_set.templates}
    with using_key(course.source / problem_set.assignment) as key:
        problem_of = {name: problem for problem in key.problems for name in problem.practised}
        block_of = {name: block for block in blocks for cell in block.cells if (name := grade_id(cell)) in problem_of}
        for problem in dict.fromkeys(problem_of[name] for name in block_of):
            asked = {name: block for name, block in block_of.items() if problem_of[name] is problem}
            questions = list(dict.fromkeys(asked.values()))
            # The set's numbers, such as 4b, mean nothing here. A question that stands alone needs no label.
            labels = {each: f"({ascii_lowercase[n]})" if questions[1:] else "" for n, each in enumerate(questions)}
            shown = list(dict.fromkeys(each for block in questions for each in (block.part, block) if each))
            code = _given_code(problem, blocks[: blocks.index(shown[-1]) + 1], shown)
            numbers = {name: labels[block] for name, block in asked.items()}
            variants = _prepared(key, problem, _prompt(shown, labels, blocks), numbers, code)
            for variant in variants:
                variant |= {"code": code, "needs_setup": True}
                for name, question in variant["questions"].items():
                    question["form"] = stubs[name].partition("# ")[2].partition("\n")[0]
            comments = {block: f"# {label} {block.title}\n" if label else "" for block, label in labels.items()}
            title = (shown[0] if questions[1:] else shown[-1]).title
            yield Kind(problem.name, title, variants, {name: comments[asked[name]] + stubs[name] for name in asked})


def _prompt(shown: list[Block], labels: dict[Block, str], whole_set: list[Block]) -> str:
    """Join the texts of these blocks, with the questions' new labels and without words about the rest of the set."""
    texts = (f"**{labels[each]} {each.title}**\n\n{each.text}" if labels.get(each) else each.text for each in shown)
    numbers = {block.number: label for block, label in labels.items() if label}
    text, _ = renumbered(RULE.sub("", "\n\n".join(texts)), numbers, {block.number for block in whole_set})
    return re.sub(r"\n{3,}", "\n\n", text.replace("In this part", "Here").replace("in this part", "here")).strip()


def _given_code(problem: Problem, so_far: list[Block], shown: list[Block]) -> str:
    """Return the given code beside these questions, and any earlier code that uses this problem's numbers."""
    return "\n\n".join(
        cell.source
        for block in so_far
        for cell in block.cells
        if cell.cell_type == "code" and role(cell) == "given"
        if (block in shown and not (grade_id(cell) or "").startswith("setup"))
        or problem.standard.values.keys() & GIVEN.findall(cell.source)
    )


def _prepared(key: Key, problem: Problem, prompt: str, numbers: dict[str, str], code: str = "") -> list[dict[str, Any]]:
    """Draw a problem's distinct variants. `numbers` has the label, such as (b), of each question that is asked."""
    named = {*PLACEHOLDER.findall(prompt), *GIVEN.findall(code)} - problem.standard.values.keys()
    others = [each for each in key.problems if named & each.standard.values.keys()]
    prepared: dict[str, dict[str, Any]] = {}
    for seed in (f"{PRACTICE}/{number}" for number in range(MOST_SEEDS)):
        variant = problem.variant(seed)
        values = {name: value for each in others for name, value in each.variant(seed).values.items()} | variant.values
        if unknown := sorted(named - values.keys()):
            raise KeyFault(f"the prompt of {problem.name} asks for {unknown[0]!r}, which no problem names")
        asked = {name: _recorded(variant.questions[name], number) for name, number in numbers.items()}
        text = _filled(prompt, values)
        subject = text if variant.subject is None else tex(variant.subject)
        prepared[json.dumps([subject, *(question.get("accepted") for question in asked.values())])] = {
            "prompt": text,
            "values": {name: as_data(values[name]) for name in GIVEN.findall(code)},
            "questions": asked,
        }
        if len(prepared) == PREPARED:
            break
    if len(prepared) < FEWEST:
        raise KeyFault(f"{problem.name} gives only {len(prepared)} practice questions of {FEWEST}; let it vary more")
    return list(prepared.values())


def _variant(prompt: str, questions: Iterable[Question]) -> dict[str, Any]:
    return {"prompt": prompt, "values": {}, "questions": {each.name: _recorded(each) for each in questions}}


def _filled(prompt: str, values: dict[str, Any]) -> str:
    return PLACEHOLDER.sub(lambda found: tex(values[found[1]]), prompt)


def _recorded(question: Question, number: str = "") -> dict[str, Any]:
    """Return a question as plain data: what `check_practice` needs, and its solution."""
    common = {"number": number, "see": question.see, "form": _stub(question).partition("# ")[2]}
    if isinstance(question, Function):
        model = re.sub(r'(?s)\n +""".*?"""', "", question.cell(question.right))
        steps = [*question.working, f"```python\n{model}\n```"]
        return common | {"kind": "function", "record": question.record(), "steps": steps}
    if isinstance(question, Choice):
        steps = [*question.working] or [f"The answer is {question.right}."]
        mistakes = [vars(mistake) for mistake in question.mistakes]
        return common | {"kind": "choice", "options": question.options, "mistakes": mistakes, "steps": steps}
    assert isinstance(question, Numbers)
    before, step = question.follows or (None, None)
    turned = [step(-before.right)] if before and step and before.signs else []
    turned_steps = (question.working_after(-before.right) or [_bare(turned[0])]) if before and turned else []
    return common | {
        "kind": "numbers",
        "what": question.what,
        "within": question.within,
        "signs": question.signs,
        "entries": question.entries,
        "follows": before and before.name,
        "accepted": [_short(each) for each in (question.right, *turned)],
        "mistakes": [vars(mistake) | {"answer": _short(mistake.answer)} for mistake in question.mistakes],
        "steps": question.working or [_bare(question.right)],
        "turned_steps": turned_steps,
    }


def _stub(question: Question) -> str:
    """Return the code that the student completes."""
    if isinstance(question, Function):
        return f"def {question.name}({', '.join(question.parameters)}):\n    return ..."
    if isinstance(question, Choice):
        return f'{question.name} = ...  # a letter in quotes, such as "a"'
    if isinstance(question, Numbers):
        return f"{question.name} = ...  # the {question.what}{', in a list' * (question.right.ndim > 0)}"
    raise KeyFault(f"{question.name} cannot be practised: use Numbers, Choice or Function")


def _bare(right: Any) -> str:
    return f"The answer is ${tex(right)}$."


def _short(numbers: Any) -> Any:
    """Round to ten significant digits, which a computed answer still matches."""
    return np.vectorize(lambda number: float(f"{number:.10g}") + 0.0)(np.asarray(numbers, float)).tolist()


def _answer_cell(name: str, stub: str, with_numpy: bool) -> NotebookNode:
    imports = "import numpy as np\n\n" * with_numpy + "from helpers.checks.practice import mark"
    gap = "\n\n\n" if stub.startswith("def ") else "\n\n"
    return new_code_cell(gap.join([imports, stub, f'mark("{name}")']), id=f"answer-{name}"[:64])
