"""The part of pytest's interface that unit tests use, so that nothing has to be installed."""

import collections
import contextlib
import inspect
import io
import math
import numbers
import os
import pathlib
import re
import sys
import tempfile
import types
import warnings
from unittest import mock


class Failed(BaseException):
    pass


class Skipped(BaseException):
    pass


def throw(sort):
    def thrower(*_, **__):
        raise sort()

    return thrower


class Raises:
    def __init__(self, expected, match=None):
        self.expected, self.pattern = expected, match

    def __enter__(self):
        return self

    def __exit__(self, sort, value, _):
        if sort is None:
            raise Failed()
        if not issubclass(sort, self.expected):
            return False
        self.type, self.typename, self.value = sort, sort.__name__, value
        return self.pattern is None or self.match(self.pattern)

    def match(self, pattern):
        assert re.search(pattern, str(self.value))
        return True


def raises(expected, *call, **named):
    if not call:
        return Raises(expected, **named)
    with Raises(expected) as caught:
        call[0](*call[1:], **named)
    return caught


@contextlib.contextmanager
def warns(expected=Warning, match=""):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield caught
    assert any(issubclass(each.category, expected) and re.search(match, str(each.message)) for each in caught)


class Approx:
    def __init__(self, expected, rel=None, abs=None, nan_ok=False):
        self.expected, self.nan_ok = expected, nan_ok
        self.rel, self.abs = rel if rel is not None else 1e-6 if abs is None else 0, 1e-12 if abs is None else abs

    def __eq__(self, actual):
        def is_near(a, b):
            if isinstance(b, dict):
                return isinstance(a, dict) and a.keys() == b.keys() and all(is_near(a[key], b[key]) for key in b)
            if isinstance(b, (list, tuple)):
                return isinstance(a, (list, tuple)) and len(a) == len(b) and all(map(is_near, a, b))
            if a == b or not (isinstance(a, numbers.Number) and isinstance(b, numbers.Number)):
                return a == b
            if a != a or b != b or abs(b) == math.inf:
                return self.nan_ok and a != a and b != b
            return abs(a - b) <= max(self.rel * float(abs(b)), self.abs)

        return is_near(actual, self.expected)


class Mark:
    def __init__(self, name=None, args=(), named=None):
        self.name, self.args, self.named = name, args, named or {}

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return Mark(name)

    def __call__(self, *args, **named):
        if len(args) == 1 and not named and (inspect.isfunction(args[0]) or inspect.isclass(args[0])):
            args[0].pytestmark = getattr(args[0], "pytestmark", []) + [self]
            return args[0]
        return Mark(self.name, args, named)


class Param:
    def __init__(self, *values, marks=(), id=None):
        self.values, self.marks = values, [marks] if isinstance(marks, Mark) else list(marks)


class Fixture:
    def __init__(self, function, autouse=False, params=None, name=None, **_):
        self.function, self.autouse, self.params, self.name = function, autouse, params, name or function.__name__


def fixture(function=None, **options):
    return Fixture(function, **options) if function else lambda later: Fixture(later, **options)


class MonkeyPatch:
    def __init__(self, stack):
        self.stack = stack

    def setattr(self, *args, raising=True):
        patch = mock.patch.object if len(args) == 3 else mock.patch
        self.stack.enter_context(patch(*args, create=not raising))

    def setitem(self, mapping, key, value):
        self.stack.enter_context(mock.patch.dict(mapping, {key: value}))

    def delitem(self, mapping, key, raising=True):
        self.stack.enter_context(mock.patch.dict(mapping))
        if raising or key in mapping:
            del mapping[key]

    def setenv(self, name, value):
        self.setitem(os.environ, name, str(value))

    def delenv(self, name, raising=True):
        self.delitem(os.environ, name, raising)

    def chdir(self, path):
        self.stack.callback(os.chdir, os.getcwd())
        os.chdir(path)


def capsys(stack):
    streams = [
        stack.enter_context(to(io.StringIO())) for to in (contextlib.redirect_stdout, contextlib.redirect_stderr)
    ]

    def readouterr():
        texts = [stream.getvalue() for stream in streams]
        for stream in streams:
            stream.seek(0)
            stream.truncate()
        return collections.namedtuple("Captured", "out err")(*texts)

    return types.SimpleNamespace(readouterr=readouterr)


BUILT_IN_FIXTURES = {
    "tmp_path": lambda _: pathlib.Path(tempfile.mkdtemp()),
    "monkeypatch": MonkeyPatch,
    "capsys": capsys,
}

pytest = sys.modules["pytest"] = types.ModuleType("pytest")
vars(pytest).update(
    raises=raises,
    warns=warns,
    approx=Approx,
    mark=Mark(),
    param=Param,
    fixture=fixture,
    MonkeyPatch=MonkeyPatch,
    fail=throw(Failed),
    skip=throw(Skipped),
    xfail=throw(Skipped),
)
