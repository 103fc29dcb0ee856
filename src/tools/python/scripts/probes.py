"""Notes which of the watched functions and files a run of tests enters. ../probes.ts installs it.

As a watched file is imported, each of its watched functions gets a first statement that sets one byte of a file which
all processes share. That costs no call, works on every thread, and outlasts a crash. The source's text and its line
numbers stay as they are. A file that comes to run in another way, as a script does, counts as entered all over.
"""

import ast
import builtins
import json
import mmap
import os
from importlib.machinery import SourceFileLoader

from replaygate_audit import HERE, VARIABLE, listen

NAME = "__replaygate_marks__"
# The first two bytes say that the run started a Python which is not watched, and that files get no probes.
UNWATCHED, OFF, FIRST = 0, 1, 2
# A library may send a function's code to a Python that lacks the name.
PROBE = "try: %s[%%d] = 1\nexcept NameError: pass" % NAME

top, root = json.loads(os.environ[VARIABLE])
# This folder has the copy as it was before any mutant.
KEPT = os.path.join(os.path.dirname(top), "kept")
with open(os.path.join(HERE, "watched.json"), encoding="utf-8") as file:
    # This has `WatchedFile` of ../probes.ts for each file, by its path from the root.
    watched = json.load(file)
with open(os.path.join(HERE, "marks"), "r+b") as file:
    marks = mmap.mmap(file.fileno(), 0)
# The tests may mock these.
absolute, to_code = os.path.abspath, SourceFileLoader.source_to_code


def path_below(folder, path):
    path = absolute(path)
    return path[len(folder) + 1 :] if path.startswith(folder + os.sep) else None


def functions_in(node):
    """Lists the functions that lie in no other, in the order of the text."""
    if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
        return [node]
    inner = (child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))
    return [function for child in inner for function in functions_in(child)]


def add_probe(function, index):
    probe = ast.parse(PROBE % (FIRST + index)).body[0]
    place = 0 if ast.get_docstring(function, clean=False) is None else 1
    for node in ast.walk(probe):
        ast.copy_location(node, function.body[min(place, len(function.body) - 1)])
    function.body.insert(place, probe)


def probed(source, path):
    """Gives what to compile for a file's text."""
    name = path_below(top, path)
    indexes = watched.get(name, {}).get("functions")
    if marks[OFF] or not indexes or not isinstance(source, (str, bytes)):
        return source
    tree = ast.parse(source, path)
    functions = originals = functions_in(tree)
    # A mutant that has fewer lines than what it replaces moves the functions below it.
    original = SourceFileLoader("", "").get_data(KEPT + os.sep + name)
    if len(original.splitlines()) != len((source if isinstance(source, bytes) else source.encode()).splitlines()):
        originals = functions_in(ast.parse(original, path))
    if len(originals) != len(functions):
        return source
    found = {}
    for function, unmutated in zip(functions, originals):
        found.update((index, function) for line, index in indexes if unmutated.lineno <= line <= unmutated.end_lineno)
    if len(found) < len(indexes):
        return source
    for index, function in found.items():
        add_probe(function, index)
    return tree


def has_probes(code):
    return NAME in code.co_names or any(has_probes(each) for each in code.co_consts if type(each) is type(code))


def on_exec(code):
    entry = watched.get(path_below(top, code.co_filename)) or watched.get(path_below(root, code.co_filename))
    if entry:
        for index in entry["whole"] + ([] if has_probes(code) else [index for _, index in entry["functions"]]):
            marks[FIRST + index] = 1


def on_program(_, is_watched):
    if not is_watched:
        marks[UNWATCHED] = 1


def clear():
    marks[UNWATCHED], marks[FIRST:] = 0, bytes(len(marks) - FIRST)


def entered():
    """Gives the indexes of what was entered since `clear`, or None if they are not known."""
    if marks[UNWATCHED] or marks[OFF]:
        return None
    found, place = set(), marks.find(b"\1", FIRST)
    while place >= 0:
        found.add(place - FIRST)
        place = marks.find(b"\1", place + 1)
    return found


def source_to_code(self, data, path, *args, **keywords):
    return to_code(self, probed(data, path), path, *args, **keywords)


setattr(builtins, NAME, marks)
SourceFileLoader.source_to_code = source_to_code
listen({"exec": on_exec}, on_program)
