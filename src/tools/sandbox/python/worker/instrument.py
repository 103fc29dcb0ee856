"""Reads the tests, and puts probes into them and into the code."""

import ast
import re
import types

TESTS, CODE, PROBE = "test_solution.py", "solution.py", "\0probe"

PRIVATE = re.compile(
    r"__(code|globals|closure|wrapped|subclasses|getattribute|self|func)__|_getframe|currentframe|getclosurevars"
    r"|getsource(lines|file)?|findsource|(tb|gi|cr|ag)_(frame|code)|f_(back|globals|locals|code|builtins)"
)
PRIVATE_MODULES = {"ctypes", "_ctypes", "gc", "dis", "marshal", "__main__"}
PRYING = "look into the source or the scorer"

FORMS = [
    ("raises", "raises|warns"),
    ("mock", "called|_call|awaited"),
    ("close", "almost|approx|isclose"),
    ("type", "instance|^type$"),
    ("match", "regex|match|search|swith"),
    ("member", "assert(not)?in$"),
    ("order", "greater|less"),
    ("equal", "equal"),
]
OPERATORS = {"Eq": "equal", "NotEq": "equal", "In": "member", "NotIn": "member", "Is": "truth", "IsNot": "truth"}
DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def name_of(node):
    return getattr(node, "attr", None) or getattr(node, "id", "")


def broken_rule(tree, code):
    for node in ast.walk(tree):
        names = [node.attr] if isinstance(node, ast.Attribute) else []
        modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else []
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            (names if modules else modules).extend(alias.name for alias in node.names)
        used = [n for n in names if PRIVATE.fullmatch(n)] + [m for m in modules if m.split(".")[0] in PRIVATE_MODULES]
        if used:
            return "the tests %s (%s, line %d)" % (PRYING, used[0], node.lineno)
    own = {node.name for node in code.body if isinstance(node, DEFINITIONS)}
    for node in tree.body:
        is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
        name = name_of(node.targets[0]) if is_lambda else node.name if isinstance(node, DEFINITIONS) else None
        is_fixture = any(
            name_of(getattr(each, "func", each)) == "fixture" for each in getattr(node, "decorator_list", [])
        )
        if name in own and not is_fixture:
            return "the tests define their own %s (line %d)" % (name, node.lineno)


def probe(index, at):
    method = ast.Attribute(ast.Constant(PROBE), "__call__", ast.Load())
    return ast.copy_location(ast.Call(method, [ast.Constant(index)], []), at)


def probed(index, expression):
    return ast.copy_location(ast.BoolOp(ast.Or(), [probe(index, expression), expression]), expression)


def compiled(statements, file, listener):
    """The listener becomes a constant of the code, so that no name leads to it."""

    def linked(code):
        constants = [
            linked(each)
            if isinstance(each, types.CodeType)
            else listener
            if type(each) is str and each == PROBE
            else each
            for each in code.co_consts
        ]
        return code.replace(co_consts=tuple(constants))

    return linked(compile(ast.fix_missing_locations(ast.Module(statements, [])), file, "exec"))


def with_points(tree):
    """Probes each statement and branch inside a function, and gives their lines."""
    lines = []

    def point(node):
        lines.append(node.lineno)
        return len(lines) - 1

    def visit(node, is_inside):
        is_inside = is_inside or isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda))
        for child in list(ast.iter_child_nodes(node)):
            visit(child, is_inside)
        if is_inside and isinstance(node, ast.IfExp):
            node.body, node.orelse = (probed(point(arm), arm) for arm in (node.body, node.orelse))
        elif is_inside and not isinstance(node, ast.Lambda):
            if isinstance(node, ast.If) and not node.orelse:
                node.orelse = [ast.copy_location(ast.Pass(), node)]
            for field in ("body", "orelse", "finalbody"):
                block = []
                for each in getattr(node, field, []):
                    if not (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant)):
                        block.append(ast.copy_location(ast.Expr(probe(point(each), each)), each))
                    block.append(each)
                if block:
                    setattr(node, field, block)

    visit(tree, False)
    return lines


def form_of(nodes):
    called = [name_of(node.func).lower() for node in nodes if isinstance(node, ast.Call)]
    named = [form for form, pattern in FORMS if any(re.search(pattern, name) for name in called)]
    compared = [OPERATORS.get(type(node.ops[0]).__name__, "order") for node in nodes if isinstance(node, ast.Compare)]
    return (named + compared + ["truth"])[0]


def is_idle(sides):
    """An assertion on constants, or on two sides that are the same."""
    if len(sides) == 1 and isinstance(sides[0], ast.Compare):
        sides = [sides[0].left] + sides[0].comparators
    has_name = any(isinstance(node, ast.Name) for side in sides for node in ast.walk(side))
    return not has_name or (
        len(sides) == 2 and type(sides[0]) is type(sides[1]) and ast.dump(sides[0]) == ast.dump(sides[1])
    )


def gives_up(node):
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
    is_false = isinstance(node, ast.Assert) and isinstance(node.test, ast.Constant) and not node.test.value
    return isinstance(node, ast.Raise) or is_false or (is_call and name_of(node.value.func) == "fail")


def with_checks(tree):
    """Probes each assertion, and gives its form with its shape, which leaves out the names of variables."""
    sites = []

    def site(node, form=None):
        nodes = list(ast.walk(node))
        shape = [
            repr(each.value) if isinstance(each, ast.Constant) else getattr(each, "attr", type(each).__name__)
            for each in nodes
        ]
        sites.append((form or form_of(nodes), " ".join(shape)))
        return len(sites) - 1

    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Assert) or (isinstance(node, ast.If) and any(map(gives_up, node.body + node.orelse))):
            if not is_idle([node.test]):
                node.test = probed(site(node.test), node.test)
        elif isinstance(node, ast.Try) and any(map(gives_up, node.body + node.orelse)):
            node.body.insert(0, ast.copy_location(ast.Expr(probe(site(node.body[0], "raises"), node)), node))
        elif isinstance(node, ast.Call) and re.match("assert|raises$|warns$", name_of(node.func)):
            if name_of(node.func).startswith("assert_") or not is_idle(node.args[:2]):
                node.func = probed(site(node), node.func)
    return sites
