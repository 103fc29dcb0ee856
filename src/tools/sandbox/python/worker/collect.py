"""Finds the tests of a module as pytest and unittest would."""

import asyncio
import contextlib
import functools
import inspect
import re
import types
import unittest
from unittest import mock

from own_pytest import BUILT_IN_FIXTURES, Fixture, Param, Skipped


def wanted_by(function):
    parameters = inspect.signature(function).parameters.values()
    names = [p.name for p in parameters if p.default is p.empty and p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    patches = [
        each for each in getattr(function, "patchings", []) if not each.attribute_name and each.new is mock.DEFAULT
    ]
    return names[len(patches) :]


def fixtures_in(owner):
    found = [inspect.getattr_static(owner, name) for name in dir(owner)]
    return {each.name: (each, isinstance(owner, type)) for each in found if isinstance(each, Fixture)}


def call_hook(owner, name, argument):
    hook = getattr(owner, name, None)
    if inspect.isroutine(hook):
        hook(*[argument][: len(wanted_by(hook))])


def run_function(module, owner, name, fixtures, values, params, marks):
    if any(
        m.name == "skip" or (m.name in ("skipif", "xfail") and all(m.args) and m.named.get("condition", True))
        for m in marks
    ):
        raise Skipped()
    instance = owner() if isinstance(owner, type) else None
    function = getattr(instance or module, name)
    with contextlib.ExitStack() as stack:

        def value_of(wanted, asker=None):
            if wanted == "request":
                return types.SimpleNamespace(
                    param=params.get(asker), addfinalizer=stack.callback, getfixturevalue=value_of
                )
            if wanted not in values and wanted in fixtures:
                found, is_method = fixtures[wanted]
                make = found.function.__get__(instance) if is_method else found.function
                made = make(**{each: value_of(each, wanted) for each in wanted_by(make)})
                values[wanted] = next(made) if inspect.isgenerator(made) else made
                if inspect.isgenerator(made):
                    stack.callback(next, made, None)
            elif wanted not in values:
                if wanted not in BUILT_IN_FIXTURES:
                    raise NameError("name '%s' is no fixture" % wanted)
                values[wanted] = BUILT_IN_FIXTURES[wanted](stack)
            return values[wanted]

        sort = "method" if instance else "function"
        call_hook(instance or module, "setup_" + sort, function)
        stack.callback(call_hook, instance or module, "teardown_" + sort, function)
        for used in [n for n, (f, _) in fixtures.items() if f.autouse] + [
            a for m in marks if m.name == "usefixtures" for a in m.args
        ]:
            value_of(used)
        result = function(**{each: value_of(each) for each in wanted_by(function)})
        if inspect.iscoroutine(result):
            asyncio.run(result)


def cases_of(module, owner, name):
    """One test for each combination of its parameters, and of those of its fixtures."""
    function = getattr(owner, name)
    marks = getattr(function, "pytestmark", []) + (getattr(owner, "pytestmark", []) if owner is not module else [])
    fixtures = {**fixtures_in(module), **fixtures_in(owner)}
    cases = [({}, {}, marks)]
    for mark in (each for each in marks if each.name == "parametrize"):
        names, rows = (*mark.args, *(mark.named[key] for key in ("argnames", "argvalues") if key in mark.named))[:2]
        is_bare = isinstance(names, str) and "," not in names
        names = re.findall(r"\w+", names) if isinstance(names, str) else names
        rows = [row if isinstance(row, Param) else Param(row) if is_bare else Param(*row) for row in rows]
        cases = [({**v, **dict(zip(names, row.values))}, p, m + row.marks) for v, p, m in cases for row in rows]
    used = wanted_by(function) + [n for n, (f, _) in fixtures.items() if f.autouse]
    for each in used:
        used += [n for n in wanted_by(fixtures[each][0].function) if n not in used] if each in fixtures else []
    for each in dict.fromkeys(used):
        if each in fixtures and fixtures[each][0].params:
            cases = [(v, {**p, each: param}, m) for v, p, m in cases for param in fixtures[each][0].params]
    for index, (values, params, own) in enumerate(cases):
        label = "%s[%d]" % (name, index) if values or params else name
        yield label, functools.partial(run_function, module, owner, name, fixtures, dict(values), params, own)


class Outcome(unittest.TestResult):
    thrown = None

    def addError(self, test, error):
        self.thrown = self.thrown or error[1]

    addFailure = addError

    def addSubTest(self, test, subtest, error):
        if error:
            self.addError(test, error)

    def addSkip(self, test, reason):
        self.thrown = self.thrown or Skipped()

    addExpectedFailure = addSkip


def run_case(owner, name):
    outcome = Outcome()
    owner(name).run(outcome)
    if outcome.thrown:
        raise outcome.thrown


def run_tests(module, attempt):
    """attempt(name, action, is_test) runs one step, and reports it."""

    def hooks(owner, names, label):
        for name in (each for each in names if hasattr(owner, each)):
            attempt(label + name, functools.partial(call_hook, owner, name, owner), False)

    def functions(owner, names, label):
        for name in names:
            cases = []
            attempt(
                label + name + " (parameters)", functools.partial(cases.extend, cases_of(module, owner, name)), False
            )
            for case, action in cases:
                attempt(label + case, action, True)

    hooks(module, ["setUpModule", "setup_module"], "")
    for name, value in list(vars(module).items()):
        if getattr(value, "__module__", None) != module.__name__:
            continue
        if inspect.isfunction(value) and name.startswith("test"):
            functions(module, [name], "")
        elif isinstance(value, type) and (issubclass(value, unittest.TestCase) or name.startswith("Test")):
            known = dict.fromkeys(key for base in reversed(value.__mro__) for key in vars(base))
            methods = [key for key in known if key.startswith("test") and callable(getattr(value, key))]
            hooks(value, ["setUpClass", "setup_class"], name + ".")
            if issubclass(value, unittest.TestCase):
                for method in sorted(methods):
                    attempt(name + "." + method, functools.partial(run_case, value, method), True)
            else:
                functions(value, methods, name + ".")
            hooks(value, ["tearDownClass", "teardown_class"], name + ".")
