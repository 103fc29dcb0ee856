"""Notes what the tests give to the code, and keeps them to their folder."""

import errno
import functools
import inspect
import itertools
import os
import re
import subprocess
import sys

from instrument import CODE, PRIVATE, PRYING, TESTS


def described(value, edges, depth=0):
    """The same text for equal plain values. It runs no code of the tests."""
    sort = type(value)
    if value is None:
        edges.add("null")
    elif sort in (int, float):
        edges.update(
            e for e, is_so in (("zero", value == 0), ("negative", value < 0), ("large", not abs(value) < 1e6)) if is_so
        )
        return hex(value) if sort is int else repr(value)
    elif sort in (str, bytes, list, tuple, set, frozenset, dict):
        size = len(value)
        edges.update(
            e
            for e, is_so in (
                ("empty", size == 0),
                ("single", size == 1 and depth == 0),
                ("large", size >= (1000 if sort in (str, bytes) else 100)),
            )
            if is_so
        )
        if sort is str and not (value.isascii() and value.isprintable() and value == value.strip()):
            edges.add("unusual-text")
        if sort not in (str, bytes):
            items = itertools.islice(value.items() if sort is dict else value, 30 if depth < 3 else 0)
            return "%s%d(%s)" % (sort.__name__, size, ",".join(described(item, edges, depth + 1) for item in items))
    elif sort is not bool:
        return sort.__name__
    return repr(value)[:500]


class Seen:
    def __init__(self):
        self.reached, self.sites, self.edges, self.calls, self.depth = set(), set(), set(), set(), 0


def watched(function, seen, hollow):
    meaningless = hollow and type("Meaningless", (), {"__bool__": lambda self: hollow == "truthy"})

    @functools.wraps(function)
    def wrapper(*args, **named):
        if hollow:
            return None if function.__name__ == "__init__" else meaningless()
        if seen.depth or len(seen.calls) >= 200:
            return function(*args, **named)
        call = [function.__name__] + [described(each, seen.edges) for each in (*args, *named.values())]
        seen.depth += 1
        try:
            result = function(*args, **named)
            call.append(described(result, set()))
            return result
        except Exception:
            seen.edges.add("error")
            raise
        finally:
            seen.depth -= 1
            seen.calls.add(hash(tuple(call)))

    return wrapper


def watch_module(module, seen, hollow):
    def is_own(value):
        return callable(value) and getattr(value, "__module__", None) == module.__name__

    def wrapped(value):
        if isinstance(value, (staticmethod, classmethod)):
            return type(value)(wrapped(value.__func__))
        if isinstance(value, property):
            return property(wrapped(value.fget), wrapped(value.fset), value.fdel)
        return watched(value, seen, hollow) if is_own(value) and inspect.isfunction(inspect.unwrap(value)) else value

    for owner in [module] + [each for each in vars(module).values() if isinstance(each, type) and is_own(each)]:
        for name, value in list(vars(owner).items()):
            is_generated = inspect.isfunction(value) and inspect.unwrap(value).__code__.co_filename != CODE
            if not is_generated and wrapped(value) is not value:
                setattr(owner, name, wrapped(value))


READS = {"open", "os.listdir", "os.scandir"}
PATHS = dict.fromkeys(
    READS | {"os." + n for n in "chdir chmod chown mkdir remove rmdir truncate utime".split()} | {"sqlite3.connect"}, 1
)
PATHS.update(dict.fromkeys(["os.rename", "os.link", "os.symlink"], 2))
REFUSED = re.compile(
    r"socket\.(connect|bind|send|get)|subprocess\.|os\.(system|exec|fork|posix_spawn|spawn|kill)|ctypes\.|resource\.|signal\.pthread"
)
INSIGHT = {"compile", "sys._getframe", "sys.settrace", "sys.setprofile", "sys._current_frames", "sys.addaudithook"}


def refuse(*_):
    raise PermissionError(errno.EPERM, "generated tests may not start programs or use the network")


def guard(folder, stop):
    """The interpreter's audit events stop accidents and plain tricks. Only the operating system stops an attack."""
    library = tuple(os.path.realpath(path) + os.sep for path in sys.path if path != folder) + ("/usr/share/zoneinfo/",)
    frame_at, real_path, is_folder = sys._getframe, os.path.realpath, os.path.isdir
    asking = []

    def is_from_tests():
        asking.append(True)
        try:
            return frame_at(2).f_code.co_filename == TESTS
        except ValueError:
            return False
        finally:
            asking.pop()

    def hook(event, args):
        if event in PATHS:
            is_read = event in READS and not (
                event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC)
            )
            for given in args[: PATHS[event]]:
                path = folder if given is None or isinstance(given, int) else real_path(os.fsdecode(given))
                is_library = (
                    is_read and (path + os.sep).startswith(library) and not (event == "open" and is_folder(path))
                )
                if not ((path + os.sep).startswith(folder + os.sep) or is_library or path == os.devnull):
                    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), given)
        elif event in INSIGHT or event == "object.__getattr__":
            if not asking and is_from_tests():
                stop("the tests %s (%s)" % (PRYING, "eval or exec" if event == "compile" else "frames or code objects"))
        elif event.startswith("gc.get"):
            stop("the tests %s (gc)" % PRYING)
        elif REFUSED.match(event) or (event == "import" and args[0] == "_posixsubprocess"):
            refuse()

    # This way to start a program raises no audit event.
    sys.modules["_posixsubprocess"].fork_exec = subprocess._fork_exec = refuse
    sys.addaudithook(hook)


def test_builtins(stop):
    def checked_getattr(value, name, *default):
        if PRIVATE.fullmatch(name):
            stop("the tests %s (%s)" % (PRYING, name))
        return getattr(value, name, *default)

    return {"getattr": checked_getattr, "exit": sys.exit, "quit": sys.exit}
