"""Small changes to the code of a value, each of which undoes a slip with its numbers or variables."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations

from helpers.checks.edits import Edit, quoted, summarised

MOST_NUMBERS, MOST_VARIABLES = 8, 8


def mixed_up_numbers(tree: ast.AST) -> Iterator[Edit]:
    """In typed arithmetic, two of the given numbers in each other's place."""
    numbers = _numbers(tree)
    for one, other in combinations(numbers if len(numbers) <= MOST_NUMBERS else [], 2):
        sentence = f"The numbers {quoted(one)} and {quoted(other)} have changed places."
        yield Edit("numbers_swapped", sentence, [(one, ast.unparse(other)), (other, ast.unparse(one))])


def wrong_numbers(tree: ast.AST) -> Iterator[Edit]:
    """One typed number has the wrong sign, or is a little off. Any term of a sum could make up for another."""
    parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
    for number in _numbers(tree):
        if isinstance(parents[number], ast.keyword | ast.Subscript | ast.Slice):
            continue
        whole: ast.AST = number
        while _is_sum(parents[whole]):
            whole = parents[whole]
        what = quoted(whole) if len(_numbers(whole)) == 1 else f"A number in {quoted(whole)}"
        rest, text = "The rest of your calculation is right.", ast.unparse(number)
        yield Edit("wrong_sign", f"{what} has the wrong sign. {rest}", [(number, f"-{text}")])
        for step in (1, -1, 2, -2, 3, -3) if isinstance(number.value, int) and abs(number.value) > 2 else ():
            yield Edit("wrong_number", f"{what} is wrong: work it out again. {rest}", [(number, f"{text} + {step}")])


def wrong_variables(tree: ast.AST, variables: Sequence[str]) -> Iterator[Edit]:
    """One of the notebook's `variables`, which come latest first, in place of another."""
    reads = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in variables
    ]
    summaries = summarised(tree)
    for name in dict.fromkeys(node.id for node in reads):
        every = [node for node in reads if node.id == name]
        for new in (each for each in variables[:MOST_VARIABLES] if each != name):
            yield Edit("wrong_variable", f"You use `{name}` where `{new}` is needed.", [(node, new) for node in every])
            if some := [node for node in every if node in summaries]:
                sentence = f"{quoted(summaries[some[0]])} describes `{name}`, where `{new}` is needed."
                yield Edit("wrong_variable", sentence, [(node, new) for node in some])


def _numbers(tree: ast.AST) -> list[ast.Constant]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and type(node.value) in (int, float)]


def _is_sum(node: ast.AST) -> bool:
    return isinstance(getattr(node, "op", None), ast.Add | ast.Sub | ast.USub) and not any(
        isinstance(each, ast.Name | ast.Mult | ast.Div | ast.Pow) for each in ast.walk(node)
    )
