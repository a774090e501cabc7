"""Small changes to how a function uses its arguments and variables, each of which undoes a kind of slip."""

import ast
from collections.abc import Collection, Iterator

from helpers.checks.dependence import changed_by
from helpers.checks.edits import Edit, quoted, summarised

OMITTED = {"+": "add", "-": "subtract", "/": "divide by", "*": "multiply by"}
UNFINISHED = [
    ("not_cumulative", "({}).cumsum()", "is not added up to running totals"),
    ("missing_step", "({}).sum()", "still has to be added up"),
    ("missing_step", "({}).mean()", "still has to be averaged"),
    ("reversed", "({})[:, ::-1]", "has its columns in reverse order"),
]


class FunctionSlips:
    """Slips with a function's arguments and variables. `outside` are the notebook's variables that it reads."""

    def __init__(self, function: ast.FunctionDef, outside: Collection[str]) -> None:
        self.function, self.outside = function, sorted(outside)
        self.parameters = [each.arg for each in function.args.args]
        names = [node for line in function.body for node in ast.walk(line) if isinstance(node, ast.Name)]
        self.reads = [node for node in names if isinstance(node.ctx, ast.Load)]
        self.assigned = list(dict.fromkeys(node.id for node in names if isinstance(node.ctx, ast.Store)))
        self.variables = list(dict.fromkeys(self.parameters + self.assigned))
        self.unread = [name for name in self.parameters if all(node.id != name for node in self.reads)]

    def of_origin(self) -> Iterator[Edit]:
        """A value that comes from the wrong place. These can mimic any known mistake, so they are tried first."""
        for name in self.outside:
            for new in [*self.variables, *self._sizes()]:
                sentence = f"`{name}` is no argument, so Python looks for it in the notebook. Use `{new}`."
                yield Edit("global_used", sentence, [(node, new) for node in self.reads if node.id == name])
        for node in ast.walk(self.function):
            if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
                sentence = (
                    f"{quoted(node)} changes the array in place: under every name that it has, "
                    "and only to whole numbers if it holds those. Make a new one."
                )
                new_line = f"{node.target.id} = {ast.unparse(ast.BinOp(node.target, node.op, node.value))}"
                yield Edit("input_changed", sentence, [(node, new_line)])
        yield from self._late_summaries()

    def of_arguments(self) -> Iterator[Edit]:
        for name in self.parameters:
            yield from self._overwritten(name)
            sentence = f"When `{name}` holds whole numbers, so does an array made from it: fractions are lost."
            yield Edit("whole_numbers", sentence, [self._first(f"{name} = {name} * 1.0")])
        for node in ast.walk(self.function):
            match node:
                case ast.Call(ast.Name("len")) | ast.Attribute(attr="size"):
                    for new in (size for size in self._sizes() if not size.endswith("- 1")):
                        sentence = f"{quoted(node)} counts something else than is needed here, `{new}`."
                        yield Edit("wrong_count", sentence, [(node, new)])
        numbers = [
            node
            for node in ast.walk(self.function)
            if isinstance(node, ast.Constant) and type(node.value) in (int, float)
        ]
        for value in dict.fromkeys(node.value for node in numbers):
            same = [node for node in numbers if node.value == value]
            for chosen in [same, *([node] for node in same if len(same) > 1)]:
                for new in self.unread + (self.parameters + self._sizes() if value not in (0, 1) else []):
                    mistake = "argument_ignored" if new in self.unread else "fixed_number"
                    sentence = f"{self._line(chosen[0])} has the fixed number {value!r} where `{new}` is needed."
                    yield Edit(mistake, sentence, [(node, new) for node in chosen])

    def of_order(self) -> Iterator[Edit]:
        """A result is worked out from a variable that changes afterwards."""
        *lines, last = self.function.body
        for place, line in enumerate(lines):
            used = {node.id for node in ast.walk(line) if isinstance(node, ast.Name) and node in self.reads}
            changed = sorted(used & {name for later in lines[place + 1 :] for name in changed_by(later)})
            if isinstance(line, ast.Assign) and changed:
                sentence = f"{quoted(line)} comes too early: `{changed[0]}` is changed afterwards. Move it down."
                yield Edit("too_early", sentence, [(line, "pass"), _before(last, ast.unparse(line))])

    def of_preparation(self) -> Iterator[Edit]:
        steps = {
            "not_centred": ("{0} - {0}.mean(axis=0)", "is not centred: subtract its mean"),
            "not_unit": ("{0} / ({0} @ {0}) ** 0.5", "is not scaled to length 1"),
        }
        for mistake, (form, fault) in steps.items():
            for name in self.parameters:
                yield Edit(mistake, f"`{name}` {fault}.", [self._first(f"{name} = {form.format(name)}")])

    def of_variables(self) -> Iterator[Edit]:
        # To send an assignment to another array only switches it off.
        written = [
            node.value
            for node in ast.walk(self.function)
            if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        ]
        own = [node for node in self.reads if node.id in self.variables and node not in written]
        groups = [[node] for node in own] + [[node for node in own if node.id == name] for name in self.variables]
        for new in self.unread + [name for name in self.variables if name not in self.unread]:
            for group in groups:
                if group and group[0].id != new:
                    mistake = "argument_ignored" if new in self.unread else "wrong_variable"
                    where = self._line(group[0]) if len(group) == 1 else "Your function"
                    yield Edit(
                        mistake,
                        f"{where} uses `{group[0].id}` where `{new}` is needed.",
                        [(node, new) for node in group],
                    )
        for node in own:
            sentence = f"In {self._line(node)}, `{node.id}` is not centred: subtract its mean."
            yield Edit("not_centred", sentence, [(node, f"{node.id} - {node.id}.mean(axis=0)")])

    def of_omission(self) -> Iterator[Edit]:
        """A step that is left out. There are many, so the variables that were made and never used come first."""
        values = [
            each
            for line in ast.walk(self.function)
            if isinstance(line, ast.Assign | ast.Return) and line.value
            for each in (line.value.elts if isinstance(line.value, ast.Tuple) else [line.value])
        ]
        unused = [name for name in self.variables if all(node.id != name for node in self.reads)]
        first = self.parameters[:1]
        terms = [f"{name}.{summary}" for name in self.parameters for summary in ("mean(axis=0)", "std(axis=0, ddof=1)")]
        counts = [form.format(name) for name in first for form in ("len({})", "(len({}) - 1)", "len({}) ** 0.5")]
        steps = [(operator, term) for term in unused for operator in OMITTED]
        steps += [("/", term) for term in counts]
        steps += [(operator, term) for term in self.variables + terms if term not in unused for operator in OMITTED]
        for mistake, form, fault in UNFINISHED:
            for value in values[::-1]:
                yield Edit(mistake, f"{quoted(value)} {fault}.", [(value, form.format(ast.unparse(value)))])
        for operator, term in steps:
            for value in values[::-1]:
                sentence = f"A step is missing after {quoted(value)}: {OMITTED[operator]} `{term}`."
                yield Edit("missing_step", sentence, [(value, f"({ast.unparse(value)}) {operator} {term}")])

    def _overwritten(self, name: str) -> Iterator[Edit]:
        if name not in self.assigned:
            return
        stores = [node for node in ast.walk(self.function) if isinstance(node, ast.Name) and node.id == name]
        since = min(node.lineno for node in stores if isinstance(node.ctx, ast.Store))
        later = [node for node in self.reads if node.id == name and node.lineno > since]
        keep = self._first(f"{name}_as_given, {name} = {name}, {name} * 1.0")
        for node in later:
            sentence = f"You overwrite `{name}`, but {self._line(node)} needs it as it was given. Use a new name."
            yield Edit("input_changed", sentence, [keep, (node, f"{name}_as_given")])

    def _late_summaries(self) -> Iterator[Edit]:
        """A mean or spread taken after centring or scaling is 0 or 1, so the step that uses it seems to be missing."""
        summaries = summarised(self.function)
        for line in ast.walk(self.function):
            match line:
                case ast.Assign([ast.Name(name)], value) | ast.AugAssign(ast.Name(name), _, value):
                    sources = [node.id for node in ast.walk(value) if isinstance(node, ast.Name)]
                    sources = [name] if name in sources or isinstance(line, ast.AugAssign) else sources
                    later = [node for node in summaries if node.id == name and node.lineno > line.lineno]
                    is_moved = any(isinstance(node, ast.Sub | ast.Div) for node in ast.walk(line))
                    for source in dict.fromkeys(sources) if later and is_moved else ():
                        for group in [later, *([node] for node in later if later[1:])] * (source in self.variables):
                            sentence = (
                                f"{quoted(summaries[group[0]])} comes after {quoted(line)}, so it describes the "
                                f"changed values. Take it from `{source}` before that line, and keep it."
                            )
                            keep = _before(line, f"_as_it_was = {source} + 0")
                            yield Edit("summary_too_late", sentence, [keep, *((node, "_as_it_was") for node in group)])

    def _sizes(self) -> list[str]:
        return [form.format(name) for form in ("len({})", "len({}) - 1", "{}.shape[1]") for name in self.parameters]

    def _first(self, line: str) -> tuple[ast.stmt, str]:
        return _before(self.function.body[0], line)

    def _line(self, node: ast.expr) -> str:
        lines = [each for each in ast.walk(self.function) if isinstance(each, ast.stmt) and each.lineno == node.lineno]
        return quoted(lines[-1])


def _before(start: ast.stmt, line: str) -> tuple[ast.stmt, str]:
    """The change that puts a line before this one."""
    gap = ast.Pass(
        lineno=start.lineno, col_offset=start.col_offset, end_lineno=start.lineno, end_col_offset=start.col_offset
    )
    return gap, f"{line}\n"
