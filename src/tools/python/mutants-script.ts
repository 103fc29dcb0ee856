/**
 * Asks mutmut for the mutants of one file, each as an edit to its text. It uses mutmut's insides, so it holds for the
 * pinned version only. Offsets count code points.
 */
export const MUTANTS_SCRIPT = String.raw`
import dataclasses, json, os, sys, tokenize, warnings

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

with tokenize.open(job["source"]) as file:
    text, encoding = file.read(), file.encoding
wrapper = MetadataWrapper(cst.parse_module(text))
parents, positions = wrapper.resolve(ParentNodeProvider), wrapper.resolve(PositionProvider)
if wrapper.module.code != text:
    raise ValueError("mutmut's parser does not give the file back as it is")
starts = [0]
for line in text.split("\n"):
    starts.append(starts[-1] + len(line) + 1)
offset = lambda position: starts[position.line - 1] + position.column


class Plain(MutationVisitor):
    def __init__(self, ignored):
        super().__init__([], ignored)
        self.found = {}

    def _create_mutations(self, node):
        for index, operator in enumerate(mutation_operators):
            if isinstance(node, operator[0]):
                self._operators, self.mutations = [operator], []
                super()._create_mutations(node)
                for mutation in self.mutations:
                    if isinstance(mutation.contained_by_top_level_function, cst.FunctionDef):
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


pragmas = get_ignored_lines(job["source"], text, wrapper)
usual, wanted = found_by(Plain, pragmas), found_by(Decorated, pragmas)
functions, mutants = {}, []
for key, mutation in {**found_by(Decorated, IgnoredCode(set(), set(), set())), **usual}.items():
    function = mutation.contained_by_top_level_function
    functions.setdefault(function, len(functions))
    mutated = text_with(mutation.original_node, mutation.mutated_node)
    mutants.append({
        **edit_to(mutated, mutation.original_node),
        "type": mutation_operators[key[1]][1],
        "function": functions[function],
        "omitted": None if key in usual else "decorated" if key in wanted else "comment",
        "compiles": compiles(mutated),
    })
types = sorted({operator[1] for operator in mutation_operators})
with open("mutants.json", "w", encoding="utf-8") as file:
    json.dump(dict(text=text, encoding=encoding, types=types, mutants=mutants, tripwires=list(map(tripwire, functions))), file)
`;
