"""Asks mutmut for the mutants of some files, each as an edit to its text.

It uses mutmut's insides, so it holds for the pinned version only. Offsets count code points.

mutmut by itself leaves out much code, because it wraps each function in a switch between its mutants. Here each
mutant is written to the file, so the visitor Wide takes that code back in.
"""

import dataclasses
import json
import os
import re
import sys
import tokenize
import warnings

with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)
sys.path[0:1] = job["path"]
sys.setrecursionlimit(10000)
warnings.simplefilter("ignore")
# mutmut takes its settings from the working folder.
with open("setup.cfg", "w") as file:
    file.write("[mutmut]\nsource_paths=source\n")

import libcst as cst
from libcst.metadata import MetadataWrapper, ParentNodeProvider, PositionProvider
from mutmut.mutation.file_mutation import MutationVisitor
from mutmut.mutation.mutators import mutation_operators
from mutmut.mutation.pragma_handling import IgnoredCode, get_ignored_lines


def load(request):
    """Makes a file the one that the rest of this script works on."""
    global text, encoding, wrapper, parents, positions, starts, code_of, regions
    with tokenize.open(request["source"]) as file:
        text, encoding = file.read(), file.encoding
    wrapper = MetadataWrapper(cst.parse_module(text))
    parents, positions = wrapper.resolve(ParentNodeProvider), wrapper.resolve(PositionProvider)
    if wrapper.module.code != text:
        raise ValueError("mutmut's parser does not give the file back as it is")
    starts = [0]
    for line in text.split("\n"):
        starts.append(starts[-1] + len(line) + 1)
    code_of, regions = wrapper.module.code_for_node, request["regions"]


def is_wanted(node):
    """Goes by whole lines, only to save time. The regions come with the smallest first."""
    line = positions[node].start.line
    return next((is_asked_for for first, last, is_asked_for in regions if first <= line <= last), False)


def offset(position):
    return starts[position.line - 1] + position.column


class Plain(MutationVisitor):
    def __init__(self, ignored):
        super().__init__([], ignored)
        self.found = {}

    def takes(self, mutation):
        return isinstance(mutation.contained_by_top_level_function, cst.FunctionDef)

    def on_visit(self, node):
        return (not isinstance(node, cst.FunctionDef) or is_wanted(node)) and super().on_visit(node)

    def _create_mutations(self, node):
        for index, operator in enumerate(mutation_operators):
            if isinstance(node, operator[0]):
                self._operators, self.mutations = [operator], []
                super()._create_mutations(node)
                for mutation in self.mutations:
                    if self.takes(mutation):
                        key = (node, index, wrapper.module.code_for_node(mutation.mutated_node), 0)
                        while key in self.found:
                            key = key[:3] + (key[3] + 1,)
                        self.found[key] = mutation


class Decorated(Plain):
    def _skip_node_and_children(self, node):
        if isinstance(node, cst.FunctionDef) and node.decorators and node not in self._enum_creation_hooks:
            # A signature for the type checker never runs.
            if any(wrapper.module.code_for_node(each.decorator).endswith("overload") for each in node.decorators):
                return True
            if positions[node].start.line not in self._ignored_node_lines:
                node = node.with_changes(decorators=[])
        return super()._skip_node_and_children(node)


def functions_around(node):
    """From the innermost to the outermost."""
    found = []
    while node is not wrapper.module:
        node = parents[node]
        found += [node] if isinstance(node, cst.FunctionDef) else []
    return found


def is_decorated(function):
    names = [code_of(each.decorator) for each in function.decorators]
    return names not in ([], ["staticmethod"], ["classmethod"])


def is_stub(function):
    """A signature for the type checker, or an abstract method, whose body never runs."""
    lines = function.body.body
    statements = [
        each for line in lines for each in (line.body if isinstance(line, cst.SimpleStatementLine) else [line])
    ]

    def is_empty(each):
        return (
            isinstance(each, cst.Pass)
            or isinstance(getattr(each, "value", None), (cst.Ellipsis, cst.SimpleString))
            and isinstance(each, cst.Expr)
        )

    return all(map(is_empty, statements)) or any(
        code_of(each.decorator).endswith("overload") for each in function.decorators
    )


def is_declaration(node):
    """Code outside functions that no test can observe: metadata, types, loggers, and what runs only in a script."""
    if isinstance(node, cst.If):
        return bool(re.match(r"__name__ *==|(\w+\.)?TYPE_CHECKING$", code_of(node.test)))
    if isinstance(node, cst.Expr):
        return isinstance(node.value, cst.SimpleString)
    if type(node).__name__ == "TypeAlias":
        return True
    if not isinstance(node, (cst.Assign, cst.AnnAssign, cst.AugAssign)) or node.value is None:
        return False
    name = code_of(node.targets[0].target if isinstance(node, cst.Assign) else node.target)
    is_alias = re.match(r"_?[A-Z]\w*[a-z]", name) and isinstance(
        node.value, (cst.Subscript, cst.BinaryOperation, cst.Name, cst.Attribute)
    )
    is_alias = is_alias or (isinstance(node, cst.AnnAssign) and "TypeAlias" in code_of(node.annotation.annotation))
    is_type = re.match(
        r"(\w+\.)?(TypeVar|TypeVarTuple|ParamSpec|NewType|TypedDict|getLogger|get_logger)\(", code_of(node.value)
    )
    return bool(re.fullmatch(r"__\w+__", name) or is_alias or is_type)


class Wide(Plain):
    def takes(self, mutation):
        # With an argument gone, these calls only crash.
        node = mutation.original_node
        return not (isinstance(node, cst.Call) and code_of(node.func) in ("len", "isinstance"))

    def _skip_node_and_children(self, node):
        if isinstance(node, (cst.FunctionDef, cst.ClassDef)):
            return positions[node].start.line in self._ignored_node_lines or (
                isinstance(node, cst.FunctionDef) and is_stub(node)
            )
        if isinstance(node, (cst.Call, cst.Param)):
            return False
        return (is_declaration(node) and not functions_around(node)) or super()._skip_node_and_children(node)


def found_by(visitor, ignored):
    visitor = visitor(ignored)
    wrapper.visit(visitor)
    return visitor.found


def text_with(old, new):
    while old is not wrapper.module:
        parent = parents[old]
        for field in dataclasses.fields(parent):
            value = getattr(parent, field.name)
            if value is old:
                new = parent.with_changes(**{field.name: new})
            elif isinstance(value, (list, tuple)) and any(each is old for each in value):
                new = parent.with_changes(**{field.name: [new if each is old else each for each in value]})
        old = parent
    return new.code


def edit_to(mutated, node):
    start = len(os.path.commonprefix([text, mutated]))
    end = len(text) - len(os.path.commonprefix([text[start:][::-1], mutated[start:][::-1]]))
    # An operator alone says too little, and a call of many lines too much.
    while not isinstance(node, (cst.BaseExpression, cst.BaseSmallStatement, cst.BaseStatement)):
        node = parents[node]
    first, last = offset(positions[node].start), offset(positions[node].end)
    line_start = text.rfind("\n", 0, start) + 1
    line_start += len(text[line_start:start]) - len(text[line_start:start].lstrip())
    start = min(start, max(first, line_start))
    end = max(end, min(last, (text + "\n").index("\n", end)))
    return {"start": start, "end": end, "text": mutated[start : len(mutated) - (len(text) - end)]}


def tripwire(function):
    call = cst.parse_statement("__import__('os')._exit(70)").body[0]
    first = cst.SimpleStatementLine([call]) if isinstance(function.body, cst.IndentedBlock) else call
    body = function.body.with_changes(body=[first, *function.body.body])
    return edit_to(text_with(function.body, body), function)


def compiles(code):
    try:
        return bool(compile(code, "mutant", "exec", dont_inherit=True))
    except SyntaxError:
        return False


def describe(function):
    """Python knows a function's code by its name and by the line of its first decorator."""
    first = function.decorators[0].decorator if function.decorators else function
    return {
        "name": function.name.value,
        "line": positions[first].start.line,
        "bodyStart": offset(positions[function.body].start),
        "tripwire": tripwire(function),
    }


def mutants_of(request):
    load(request)
    pragmas = get_ignored_lines(request["source"], text, wrapper)
    no_pragmas = IgnoredCode(set(), set(), set())
    plain, decorated, wide = (found_by(visitor, no_pragmas) for visitor in (Plain, Decorated, Wide))
    found = allowed = {**wide, **decorated, **plain}
    if "pragma" in text:
        allowed = {key for visitor in (Plain, Decorated, Wide) for key in found_by(visitor, pragmas)}
    functions, mutants = {}, []
    for key, mutation in found.items():
        around = functions_around(mutation.original_node)
        if not around and not is_wanted(mutation.original_node):
            continue
        mutated = text_with(mutation.original_node, mutation.mutated_node)
        mutants.append(
            {
                **edit_to(mutated, mutation.original_node),
                "type": mutation_operators[key[1]][1],
                "function": functions.setdefault(around[-1], len(functions)) if around else None,
                "reach": "plain" if key in plain else "decorated" if key in decorated else "wide",
                "isInDecorated": key not in plain and any(map(is_decorated, around)),
                "isOff": key not in allowed,
                "compiles": compiles(mutated),
            }
        )
    return dict(text=text, encoding=encoding, mutants=mutants, functions=list(map(describe, functions)))


def answer_to(request):
    try:
        return mutants_of(request)
    except Exception as error:
        return {"error": "%s: %s" % (type(error).__name__, (str(error).splitlines() or [""])[0])}


types = sorted({operator[1] for operator in mutation_operators})
with open("mutants.json", "w", encoding="utf-8") as file:
    json.dump(dict(types=types, files=list(map(answer_to, job["requests"]))), file)
