"""Answers one request, in a fork of the worker. Only the fork sees generated code."""

import ast
import collections
import contextlib
import io
import json
import math
import os
import pathlib
import random
import re
import resource
import signal
import sys
import tempfile
import threading
import types
import unittest
import warnings

from background import Background
from collect import run_tests
from instrument import CODE, DEFINITIONS, TESTS, broken_rule, compiled, name_of, with_checks, with_points
from own_pytest import Skipped, pytest
from watch import Seen, guard, test_builtins, watch_module


def inspect_tests(request, emit):
    try:
        code = ast.parse(request["code"])
    except (SyntaxError, ValueError) as error:
        return emit({"broken": error_name(error)})
    try:
        tree = ast.parse(request["tests"])
        compile(tree, TESTS, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        return emit({"syntaxError": "the text is not Python" + (" (line %d)" % line if line else "")})
    rule = broken_rule(tree, code)
    emit({"syntaxError": "the text holds no code"} if not tree.body else {"stop": rule} if rule else {"done": True})


def error_name(error):
    is_named = type(error) in (NameError, ImportError, ModuleNotFoundError) and error.args
    missing = is_named and re.search(r"'([\w.]+)'", str(error.args[0]))
    return type(error).__name__ + (": " + missing.group(1) if missing else "")


def missing_import(error):
    """The module that does not exist, or the module and the name that it lacks."""
    if type(error) not in (ImportError, ModuleNotFoundError):
        return None
    quoted = re.findall(r"'([\w.]+)'", str(error))[:2]
    return ".".join(reversed(quoted)) if type(error) is ImportError else error.name


def starts_tests(node):
    """A line such as unittest.main() or test_sum(), whose tests are run anyway."""
    call = node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None
    if call and isinstance(call.func, ast.Attribute):
        return call.func.attr == "main" and name_of(call.func.value) in ("unittest", "pytest")
    return call and name_of(call.func).startswith("test") and not call.args


class Sink(io.TextIOBase):
    def __init__(self, stop, limit):
        self.stop, self.limit, self.size = stop, limit, 0

    def write(self, text):
        self.size += len(text)
        if self.size > self.limit:
            self.stop("the tests print too much")
        return len(text)


def run_version(request, emit, leave):
    def stop(reason):
        emit({"stop": reason})
        leave(0)

    folder, seen, names, skip = os.getcwd(), Seen(), collections.Counter(), request.get("skip", [])
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    sys.path.append(folder)
    sys.stdout = sys.stderr = Sink(stop, request["limits"]["printed"])
    sys.stdin = io.StringIO()
    for name, text in request["files"].items():
        pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(name).write_text(text, "utf-8")
    tree = ast.parse(request["tests"])
    has_tests = any(isinstance(node, DEFINITIONS) and node.name.startswith("test") for node in ast.walk(tree))
    tree.body = [node for node in tree.body if not starts_tests(node)]
    for node in ast.walk(tree):
        # The tests are in no package. Written like this, a relative import fails with the name of its module.
        if isinstance(node, ast.ImportFrom) and node.level:
            node.module, node.level = "." + (node.module or node.names[0].name), 0
    sites = with_checks(tree)
    steps = [(node.lineno, compiled([node], TESTS, seen.sites.add)) for node in tree.body]
    tests, solution = types.ModuleType("test_solution" if has_tests else "__main__"), types.ModuleType("solution")
    sys.modules.update({"__main__": tests, "test_solution": tests, "solution": solution})
    guard(folder, stop)
    random.seed(0)
    try:
        code = ast.parse(request.pop("code"))
        points = with_points(code)
        exec(compiled(code.body, CODE, seen.reached.add), vars(solution))
        del code
    except BaseException as error:
        return emit({"broken": error_name(error)})
    watch_module(solution, seen, request.pop("hollow", None))
    vars(tests).update(test_builtins(stop), __file__=os.path.join(folder, TESTS), pytest=pytest, solution=solution)
    vars(tests).update((name, value) for name, value in vars(solution).items() if not name.startswith("__"))
    seen.reached.clear()
    emit({"points": points})
    background, at_start = Background(), threading.enumerate()

    def attempt(label, action, is_test):
        names[label] += 1
        name = label if names[label] == 1 else "%s #%d" % (label, names[label])
        if name in skip:
            return
        emit({"begin": name})
        result, older = {"outcome": "passed"}, threading.enumerate()
        try:
            action()
            if is_test:
                background.settle_futures()
            # A thread that a step of set-up starts may be waiting for a later step.
            background.settle(older if is_test else threading.enumerate())
        except SystemExit:
            stop("the tests exit early")
        except (Skipped, unittest.SkipTest):
            result = {"outcome": "skipped"}
        except BaseException as error:
            result = {"outcome": "failed", "error": error_name(error)}
            background.errors.clear()
            if missing_import(error):
                result.update(missing=missing_import(error), isTest=is_test)
        # What a step of set-up did is put down to the test after it.
        if is_test or seen.sites or result["outcome"] != "passed":
            checks = [sites[index] for index in sorted(seen.sites)]
            result["seen"] = {
                "checks": [form for form, _ in checks],
                "shapes": [str(hash(shape)) for _, shape in checks],
                "edges": list(seen.edges),
                "calls": [str(call) for call in seen.calls],
                "reached": list(seen.reached),
            }
            for each in (seen.sites, seen.edges, seen.calls, seen.reached):
                each.clear()
        emit({"end": result})

    for line, step in steps:
        attempt("line %d" % line, lambda step=step: exec(step, vars(tests)), False)
    run_tests(tests, attempt)
    attempt("threads after the last test", lambda: (background.settle_futures(), background.settle(at_start)), False)
    emit({"done": True})


def in_fork(request, pipe):
    # The tests may replace anything in the shared modules.
    token, write, leave, encode = request.pop("token"), os.write, os._exit, json.JSONEncoder().encode

    def emit(event):
        data = ("\n" + token + encode(event) + "\n").encode()
        while data:
            data = data[write(pipe, data) :]

    try:
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        cpu, limits = math.ceil(request["seconds"]) + 1, request["limits"]
        for name, most in (("CPU", cpu), ("AS", limits["memory"]), ("FSIZE", limits["file"]), ("CORE", 0)):
            # macOS refuses a limit on memory.
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(getattr(resource, "RLIMIT_" + name), (most, most))
        signal.setitimer(signal.ITIMER_PROF, request["seconds"])
        warnings.simplefilter("ignore")
        # A watched function takes two frames.
        sys.setrecursionlimit(2000)
        inspect_tests(request, emit) if request.get("inspect") else run_version(request, emit, leave)
    finally:
        leave(0)
