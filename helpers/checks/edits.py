"""Small changes to a student's code, each of which undoes a kind of slip. Nothing here knows any question."""

import ast
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

REDUCTIONS = {"mean", "average", "sum", "cumsum", "std", "var", "norm", "median"}
REDUCTIONS |= {"max", "min", "argmax", "argmin", "idxmax", "idxmin"}
OTHER_END = {"max": "min", "argmax": "argmin", "idxmax": "idxmin", "maximum": "minimum", "nlargest": "nsmallest"}
OTHER_END |= {low: high for high, low in OTHER_END.items()}
CONFUSED = {
    "sum": ["mean", "cumsum"],
    "mean": ["sum"],
    "std": ["var"],
    "var": ["std"],
    "min": ["idxmin", "argmin"],
    "max": ["idxmax", "argmax"],
    "argmin": ["min", "idxmin"],
    "argmax": ["max", "idxmax"],
    "idxmin": ["min"],
    "idxmax": ["max"],
    "len": ["sum"],
    "eye": ["ones"],
    "ones": ["eye"],
}
OPERATORS: dict[type, list[tuple[type, str, str]]] = {
    ast.BitXor: [(ast.Pow, "wrong_operator", "is no power in Python: write `**`")],
    ast.Mult: [
        (ast.MatMult, "wrong_operator", "multiplies entry by entry, where the matrix product `@` is needed"),
        (ast.Div, "wrong_operator", "multiplies where it should divide"),
    ],
    ast.MatMult: [(ast.Mult, "wrong_operator", "is a matrix product, where `*`, entry by entry, is needed")],
    ast.Div: [(ast.Mult, "wrong_operator", "divides where it should multiply")],
    ast.FloorDiv: [(ast.Div, "wrong_operator", "rounds down: divide with `/`")],
    ast.Add: [(ast.Sub, "wrong_sign", "adds where it should subtract")],
    ast.Sub: [(ast.Add, "wrong_sign", "subtracts where it should add")],
}
STRICTNESS: dict[type, type] = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}
DIRECTION: dict[type, type] = {ast.Lt: ast.Gt, ast.LtE: ast.GtE, ast.Gt: ast.Lt, ast.GtE: ast.LtE}


@dataclass(frozen=True)
class Edit:
    """`sentence` says what was wrong, if the code is right once each node is replaced with its text."""

    mistake: str
    sentence: str
    changes: Sequence[tuple[ast.expr | ast.stmt, str]]

    def everywhere(self, tree: ast.AST) -> "Edit":
        """The same change wherever the same expression stands, since a slip is often copied."""
        (node, new), *others = self.changes
        if others or isinstance(node, ast.stmt | ast.Name | ast.Constant):
            return self
        text = ast.dump(node)
        twins = [each for each in ast.walk(tree) if isinstance(each, type(node)) and ast.dump(each) == text]
        return Edit(self.mistake, self.sentence, [(twin, new) for twin in twins])

    def applied_to(self, source: str) -> str:
        lines = source.encode().splitlines(keepends=True)  # Columns count bytes.
        text = b"".join(lines)
        for node, new in sorted(self.changes, key=lambda change: (change[0].lineno, change[0].col_offset))[::-1]:
            start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
            end = sum(map(len, lines[: (node.end_lineno or 1) - 1])) + (node.end_col_offset or 0)
            new = f"({new})" if isinstance(node, ast.expr) else new.replace("\n", "\n" + " " * node.col_offset)
            text = text[:start] + new.encode() + text[end:]
        return text.decode()


def quoted(node: ast.AST) -> str:
    text = ast.unparse(node).partition("\n")[0].replace("`", "'")
    return f"`{text if len(text) <= 70 else text[:69] + '…'}`"


def _edit(mistake: str, node: ast.expr, fault: str, new: ast.AST | str, shown: ast.AST | None = None) -> Edit:
    return Edit(
        mistake, f"{quoted(shown or node)} {fault}.", [(node, new if isinstance(new, str) else ast.unparse(new))]
    )


def _called(node: ast.AST) -> str:
    return getattr(node.func, "attr", getattr(node.func, "id", "")) if isinstance(node, ast.Call) else ""


def _with(call: ast.Call, keyword: str, value: int | None) -> ast.Call:
    kept = [each for each in call.keywords if each.arg != keyword]
    added = [] if value is None else [ast.keyword(keyword, ast.Constant(value))]
    is_axis = keyword == "axis" and call.args and isinstance(call.args[-1], ast.Constant)
    return ast.Call(call.func, call.args[:-1] if is_axis else call.args, kept + added)


def _has(call: ast.Call, keyword: str) -> bool:
    return any(each.arg == keyword for each in call.keywords)


def _renamed(call: ast.Call, name: str) -> ast.Call:
    function = ast.Attribute(call.func.value, name) if isinstance(call.func, ast.Attribute) else ast.Name(name)
    return ast.Call(function, call.args, call.keywords)


def common_slips(tree: ast.AST) -> Iterator[Edit]:
    """Few and particular, so that one of them seldom gives the right value by chance."""
    nodes = list(ast.walk(tree))
    sizes = {
        target.id
        for node in nodes
        if isinstance(node, ast.Assign) and _is_size(node.value, ())
        for target in ast.walk(node.targets[0])
        if isinstance(target, ast.Name)
    }
    yield from _axes([node for node in nodes if isinstance(node, ast.Call)])
    for node in nodes:
        yield from _brackets(node)
    for node in nodes:
        yield from _divisors(node, sizes)
    for find in (_indentation, _calls, _steps_in_turn, _confusions, _orientation, _bounds):
        for node in nodes:
            yield from find(node)


def _axes(calls: list[ast.Call]) -> Iterator[Edit]:
    reductions = [call for call in calls if _called(call) in REDUCTIONS]
    bare = [call for call in reductions if ast.dump(_with(call, "axis", None)) == ast.dump(call)]
    ways = {0: "down each column: `axis=0`", 1: "along each row: `axis=1`", None: "over all entries, with no `axis`"}
    for axis, way in ways.items():
        for call in reductions:
            if ast.dump(new := _with(call, "axis", axis)) != ast.dump(call):
                fault = "names no axis" if call in bare else "takes the wrong axis"
                yield _edit("wrong_axis", call, f"{fault}. Here it must work {way}", new)
        for group in (bare, [call for call in reductions if call not in bare]):
            columnwise = [call for call in group if _called(call) in ("mean", "std", "var")]
            for chosen in (
                columnwise,
                [call for call in columnwise if ast.unparse(call.func).partition(".")[0].isupper()],
            ):
                if len(chosen) > 1 and axis == 0:
                    changes = [(call, ast.unparse(_with(call, "axis", axis))) for call in chosen]
                    calls_named = " and ".join(dict.fromkeys(map(quoted, chosen)))
                    yield Edit("wrong_axis", f"{calls_named} must work {way}.", changes)
    for call in calls:
        if _called(call) in ("cov", "corrcoef") and call.args and not _has(call, "rowvar"):
            fault = "takes each row for a variable. Pass `rowvar=False`"
            yield _edit("wrong_axis", call, fault, _with(call, "rowvar", False))
        if _called(call) == "flip" and len(call.args) == 1:
            fault = "reverses the rows of a matrix. To reverse its columns alone, pass `axis=1`"
            yield _edit("wrong_axis", call, fault, _with(call, "axis", 1))


def _brackets(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.UnaryOp(ast.USub(), ast.BinOp(base, ast.Pow(), power)):
            squared = ast.BinOp(ast.UnaryOp(ast.USub(), base), ast.Pow(), power)
            yield _edit(
                "brackets", node, f"takes the power first, and stays negative. Write {quoted(squared)}", squared
            )
    if not isinstance(node, ast.BinOp):
        return
    regrouped = []
    if isinstance(left := node.left, ast.BinOp):
        regrouped.append(ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right)))
    if isinstance(right := node.right, ast.BinOp):
        regrouped.append(ast.BinOp(ast.BinOp(node.left, node.op, right.left), right.op, right.right))
        # Brackets that the student wrote are not taken apart twice.
        if isinstance(inner := right.left, ast.BinOp) and ast.unparse(node).endswith(ast.unparse(right)):
            first = ast.BinOp(ast.BinOp(node.left, node.op, inner.left), inner.op, inner.right)
            regrouped.append(ast.BinOp(first, right.op, right.right))
    for new in regrouped:
        yield _edit(
            "brackets", node, f"is worked out in another order than you mean. Mind the brackets: {quoted(new)}", new
        )


def _is_size(node: ast.AST, sizes: Collection[str]) -> bool:
    match node:
        case (
            ast.Call(ast.Name("len"))
            | ast.Attribute(attr="shape" | "size")
            | ast.Subscript(ast.Attribute(attr="shape"))
        ):
            return True
    return isinstance(node, ast.Name) and (node.id in sizes or node.id in ("n", "N"))


def _divisors(node: ast.AST, sizes: Collection[str]) -> Iterator[Edit]:
    match node:
        case ast.Call() if _called(node) in ("std", "var", "cov"):
            yield _edit("divisor", node, "divides by n, where n − 1 is needed: `ddof=1`", _with(node, "ddof", 1))
            yield _edit("divisor", node, "divides by n − 1, where n is needed: `ddof=0`", _with(node, "ddof", 0))
        case ast.BinOp(_, ast.Div(), ast.BinOp(size, ast.Sub(), ast.Constant(1)) as less) if _is_size(size, sizes):
            yield _edit("divisor", less, f"is one too few: here {quoted(size)} itself is needed", size)
        case ast.BinOp(_, ast.Div(), size) | ast.Call(ast.Attribute(attr="sqrt"), [size]) if _is_size(size, sizes):
            yield _edit(
                "divisor", size, f"uses {quoted(size)} where one less is needed", f"{ast.unparse(size)} - 1", node
            )
        case ast.Subscript(ast.Attribute(attr="shape") as shape, ast.Constant(0 | 1 as axis)):
            fault = "counts the {}, where the {} are meant".format(
                *(("rows", "columns"), ("columns", "rows"))[axis == 1]
            )
            yield _edit("wrong_axis", node, fault, f"{ast.unparse(shape)}[{1 - axis}]")


def _indentation(node: ast.AST) -> Iterator[Edit]:
    body = getattr(node, "body", None)
    for loop, after in pairwise(body) if isinstance(body, list) else ():
        if isinstance(loop, ast.For) and isinstance(after, ast.Assign | ast.AugAssign | ast.Expr):
            longer = ast.copy_location(ast.For(loop.target, loop.iter, [*loop.body, after], []), loop)
            sentence = f"{quoted(after)} stands after the loop, so it sees only the last round. Indent it."
            yield Edit("outside_loop", sentence, [(loop, ast.unparse(longer)), (after, "pass")])
    if isinstance(node, ast.For):
        for line in node.body:
            if isinstance(line, ast.Assign) and isinstance(target := line.targets[0], ast.Name):
                others = [each for each in node.body if each is not line]
                rest = ast.For(node.target, node.iter, others or [ast.Pass()], [])
                new = f"{ast.unparse(line)}\n{ast.unparse(ast.copy_location(rest, node))}"
                yield Edit("reset_in_loop", f"{quoted(line)} starts afresh in every round of the loop.", [(node, new)])
                sentence = f"{quoted(line)} replaces the total in every round. Add to it with `+=`."
                yield Edit("reset_in_loop", sentence, [(line, f"{target.id} += {ast.unparse(line.value)}")])
    if isinstance(node, ast.For) and len(node.body) > 1 and isinstance(last := node.body[-1], ast.Return):
        loop = ast.copy_location(ast.For(node.target, node.iter, node.body[:-1], []), node)
        sentence = f"{quoted(last)} is inside the loop, which so ends after one round. Indent it less."
        yield Edit("return_in_loop", sentence, [(node, f"{ast.unparse(loop)}\n{ast.unparse(last)}")])


def _calls(node: ast.AST) -> Iterator[Edit]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Attribute) and child.attr in REDUCTIONS and child is not getattr(node, "func", None):
            for arguments in ("", "axis=0"):
                new = f"{ast.unparse(child)}({arguments})"
                yield _edit("not_called", child, f"is the method itself, not its result. Call it: `{new}`", new)
    match node:
        case ast.Call(ast.Attribute(table, "reshape")):
            fault = "refills the array row by row. To swap rows and columns, use `.T`"
            yield _edit("transposed", node, fault, ast.Attribute(table, "T"))
        case ast.Call(ast.Attribute(inner, "round" | "astype")) if getattr(inner, "id", "") != "np":
            yield _edit("rounded", node, "loses digits. Keep them all", inner)
        case ast.Call(args=[inner, *_]) if _called(node) in ("round", "int"):
            yield _edit("rounded", node, "loses digits. Keep them all", inner)
        case ast.Call() if _called(node) == "lstsq":
            yield _edit("wrong_entry", node, "gives four things. The coefficients are `[0]`", f"{ast.unparse(node)}[0]")
        case ast.Call() if _called(node) == "corrcoef":
            fault = "is a whole matrix. The correlation is its entry `[0, 1]`"
            yield _edit("wrong_entry", node, fault, f"{ast.unparse(node)}[0, 1]")
        case ast.Assign([ast.Tuple([one, other]) as names], ast.Call() as call):
            sentence = f"{quoted(call)} gives {quoted(other)} first, and then {quoted(one)}."
            yield Edit("wrong_order", sentence, [(names, ast.unparse(ast.Tuple([other, one])))])


def _steps_in_turn(node: ast.AST) -> Iterator[Edit]:
    """Squares come before a sum or mean, and roots after it."""
    match node:
        case ast.BinOp(ast.Call() as call, ast.Pow(), ast.Constant(2)) if table := _summed(call):
            new = _summing(call, ast.BinOp(table, node.op, node.right))
            yield _edit("steps_swapped", node, "adds up first and squares afterwards. Square each term first", new)
        case ast.Call() if isinstance(root := _summed(node), ast.Call) and _called(root) == "sqrt" and root.args:
            new = ast.Call(root.func, [_summing(node, root.args[0])], [])
            yield _edit("steps_swapped", node, "takes the root of each term. Take one root, at the end", new)


def _operand(call: ast.Call) -> ast.expr | None:
    """`x` in `x.mean()`, `np.mean(x)` and `sum(x)`."""
    if isinstance(call.func, ast.Attribute) and getattr(call.func.value, "id", "") not in ("np", "numpy"):
        return call.func.value
    return next(iter(call.args), None)


def summarised(tree: ast.AST) -> dict[ast.Name, ast.Call]:
    """The variables whose mean or spread is taken, each with that call."""
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call) and _called(node) in ("mean", "std", "var")]
    return {name: call for call in calls if isinstance(name := _operand(call), ast.Name)}


def _summed(call: ast.Call) -> ast.expr | None:
    return _operand(call) if _called(call) in ("sum", "cumsum", "mean") else None


def _summing(call: ast.Call, table: ast.expr) -> ast.Call:
    if call.args and _operand(call) is call.args[0]:
        return ast.Call(call.func, [table, *call.args[1:]], call.keywords)
    return ast.Call(ast.Attribute(table, _called(call)), call.args, call.keywords)


def _confusions(node: ast.AST) -> Iterator[Edit]:
    name = _called(node)
    if isinstance(node, ast.Call):
        if name in OTHER_END:
            yield _edit(
                "wrong_end",
                node,
                f"takes the wrong end: `{OTHER_END[name]}` is needed",
                _renamed(node, OTHER_END[name]),
            )
        for other in CONFUSED.get(name, ()):
            yield _edit("wrong_function", node, f"uses `{name}` where `{other}` is needed", _renamed(node, other))
        if name in ("argsort", "sort", "sorted", "eigvalsh"):
            yield _edit("reversed", node, "puts the smallest first. Reverse it", f"{ast.unparse(node)}[::-1]")
        if name == "eigh":
            new = f"lambda pair: (pair[0][::-1], pair[1][:, ::-1]))({ast.unparse(node)}"
            yield _edit("reversed", node, "puts the smallest eigenvalue first. Reverse values and vectors", new)
        for keyword in node.keywords:
            value = getattr(keyword.value, "value", None)
            if isinstance(value, bool) and keyword.arg != "full_matrices":  # That one only pads a result.
                yield _edit("wrong_option", keyword.value, f"should be `{not value}`", str(not value), keyword)
    match node:
        case ast.Call(args=[inner]) if name in ("sqrt", "abs", "square"):
            yield _edit("extra_step", node, f"should do without the `{name}`", inner)
        case ast.BinOp(inner, ast.Pow(), ast.Constant(2 | 0.5 as power)):
            yield _edit("extra_step", node, f"should do without the {'square' if power == 2 else 'root'}", inner)
        case ast.UnaryOp(ast.Invert() | ast.Not(), inner):
            yield _edit("negated", node, f"is the opposite of what is needed, {quoted(inner)}", inner)
        case ast.UnaryOp(ast.USub(), inner) if not isinstance(inner, ast.Constant):
            yield _edit("wrong_sign", node, "should do without the minus", inner)
        case ast.Subscript(inner, ast.Constant(0), ast.Load()) if not _is_size(node, ()):
            yield _edit("wrong_end", node, "takes the first, where the last is needed", f"{ast.unparse(inner)}[-1]")
        case ast.Subscript(inner, ast.UnaryOp(ast.USub(), ast.Constant(1)), ast.Load()):
            yield _edit("wrong_end", node, "takes the last, where the first is needed", f"{ast.unparse(inner)}[0]")
        case ast.Subscript(inner, ast.Slice(None, None, ast.UnaryOp())):
            yield _edit("reversed", node, "reverses an order that was right", inner)


def _orientation(node: ast.AST) -> Iterator[Edit]:
    match node:
        case ast.Attribute(inner, "T"):
            yield _edit("transposed", node, "should not be transposed", inner)
        case ast.BinOp(ast.Attribute(left, "T"), ast.MatMult(), right):
            new = ast.BinOp(left, node.op, ast.Attribute(right, "T"))
            yield _edit("transposed", node, "has the transpose on the wrong side", new)
        case ast.BinOp(left, ast.MatMult(), ast.Attribute(right, "T")):
            new = ast.BinOp(ast.Attribute(left, "T"), node.op, right)
            yield _edit("transposed", node, "has the transpose on the wrong side", new)
        case ast.Subscript(table, ast.Tuple([rows, columns]), ast.Load()):
            yield _edit(
                "wrong_axis", node, "has rows and columns mixed up", ast.Subscript(table, ast.Tuple([columns, rows]))
            )
            new_table = ast.Subscript(ast.Attribute(table, "T"), node.slice)
            yield _edit("transposed", node, f"needs {quoted(table)} transposed first", new_table)
        case ast.Subscript(table, index, ast.Load()) if not _is_size(node, ()):
            new_index = ast.Tuple([ast.Slice(), index])
            yield _edit("wrong_axis", node, "picks rows, where columns are needed", ast.Subscript(table, new_index))


def _bounds(node: ast.AST) -> Iterator[Edit]:
    bounds: list[ast.expr | None] = []
    match node:
        case ast.Compare(left, [operator], [right]) if type(operator) in STRICTNESS:
            fault = "goes wrong where both sides are equal"
            yield _edit("boundary", node, fault, ast.Compare(left, [STRICTNESS[type(operator)]()], [right]))
            fault = "compares the wrong way round"
            yield _edit("wrong_end", node, fault, ast.Compare(left, [DIRECTION[type(operator)]()], [right]))
        case ast.BinOp(inner, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield _edit("off_by_one", node, "is off by one: it should do without the 1", inner)
        case ast.Call() if _called(node) in ("argmax", "argmin", "searchsorted"):
            yield _edit("off_by_one", node, "is a position, counted from 0. Add 1", f"{ast.unparse(node)} + 1")
        case ast.Call(args=arguments) if _called(node) in ("range", "arange"):
            bounds = [*arguments[:2]]
        case ast.Subscript(slice=index) if not _is_size(node, ()):
            for each in index.elts if isinstance(index, ast.Tuple) else [index]:
                bounds += [each.lower, each.upper] if isinstance(each, ast.Slice) else [each]
    for bound in filter(None, bounds):
        for step, word in ((" - 1", "high"), (" + 1", "low")):
            if not isinstance(bound, ast.List) and not isinstance(getattr(bound, "value", None), str):
                fault = f"is off by one: {quoted(bound)} is one too {word}"
                yield _edit("off_by_one", bound, fault, f"({ast.unparse(bound)}){step}", node)


def other_slips(tree: ast.AST) -> Iterator[Edit]:
    """Many and general: evidence only where the value that they reach cannot be met by chance."""
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.BinOp):
            for operator, mistake, fault in OPERATORS.get(type(node.op), ()):
                yield _edit(mistake, node, fault, ast.BinOp(node.left, operator(), node.right))
            if isinstance(node.op, ast.MatMult):
                yield _edit("missing_step", node.left, "must be inverted", f"np.linalg.inv({ast.unparse(node.left)})")
            if isinstance(node.op, ast.Sub | ast.Div | ast.MatMult):
                mistake = "wrong_sign" if isinstance(node.op, ast.Sub) else "operands_swapped"
                yield _edit(mistake, node, "is the wrong way round", ast.BinOp(node.right, node.op, node.left))
        elif isinstance(node, ast.Call):
            for one, other in combinations(node.args, 2):
                sentence = f"In {quoted(node)}, {quoted(one)} and {quoted(other)} have changed places."
                yield Edit("operands_swapped", sentence, [(one, ast.unparse(other)), (other, ast.unparse(one))])
    yield from _wrapped(nodes, "missing_root", "stands where its square root is needed", "({}) ** 0.5")
    yield from _wrapped(nodes, "missing_square", "should be squared", "({}) ** 2")
    yield from _wrapped(nodes, "transposed", "should be transposed", "({}).T")
    yield from _wrapped(nodes, "missing_abs", "keeps its sign, where only its size counts", "abs({})")
    for node in nodes:
        for argument in node.args[:1] if isinstance(node, ast.Call) and "sort" in _called(node) else ():
            inner = argument.operand if isinstance(argument, ast.UnaryOp) else argument
            yield _edit(
                "missing_abs", inner, "keeps its sign, where only its size counts", f"abs({ast.unparse(inner)})"
            )
        if (
            isinstance(node, ast.Subscript)
            and isinstance(node.ctx, ast.Load)
            and isinstance(mask := node.slice, ast.Name)
        ):
            yield _edit("negated", mask, f"picks the wrong rows: `~{mask.id}` gives the others", f"~{mask.id}", node)
    for node in nodes:
        if isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Pow):
            yield _edit(
                "extra_step", node, f"has a step too many: {quoted(node.right)} does not belong there", node.left
            )
            for side in (node.left, node.right):
                if isinstance(side, ast.Name | ast.Call) and not isinstance(node.op, ast.MatMult):
                    fault = (
                        f"lines {quoted(side)} up with the columns, but it has a value for each row: add `[:, None]`"
                    )
                    yield _edit("broadcasting", side, fault, f"{ast.unparse(side)}[:, None]", node)


def _wrapped(nodes: list[ast.AST], mistake: str, fault: str, form: str) -> Iterator[Edit]:
    for node in nodes:
        for child in ast.iter_child_nodes(node):
            is_value = isinstance(node, ast.BinOp | ast.Return | ast.Tuple | ast.List) or child is _value_of(node)
            is_value |= isinstance(node, ast.Call) and _called(node) in REDUCTIONS and child in node.args
            is_value &= not isinstance(getattr(child, "ctx", None), ast.Store)
            is_value &= not isinstance(getattr(node, "op", None), ast.Pow)
            if is_value and isinstance(child, ast.expr) and not isinstance(child, ast.Tuple | ast.List | ast.Slice):
                yield _edit(mistake, child, fault, form.format(ast.unparse(child)))


def _value_of(node: ast.AST) -> ast.expr | None:
    return node.value if isinstance(node, ast.Assign) else None
