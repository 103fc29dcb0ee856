"""Notes which files a test run loads and reads, and which programs it starts.

It also runs in each Python that the tests start: see ../watcher.ts. Every note is appended to a log at once,
which therefore outlasts a crash. `Note` in ../watched.ts describes the notes.
"""

import json
import os
import re
import sys

from replaygate_audit import HERE, VARIABLE, listen

STANDARD = os.path.dirname(os.__file__)
IMPORTER = re.compile(r"importlib[./\\]_bootstrap|zipimport|runpy")
# These read source files for a message, or look through every folder on the path.
INCIDENTAL = re.compile(r"(?:warnings|traceback)\.py$|logging[/\\]|importlib[/\\_]metadata|pkg_resources")
TOOL = re.compile(r"[/\\](?:_pytest(?![/\\]_py[/\\])|coverage|iniconfig)[/\\]|replaygate_tests\.py$")


class Noting:
    """Stands in for a function of `os` that has no audit event. A plain function would become a method in a class."""

    __module__ = "os"

    def __init__(self, function, on_call):
        self.__wrapped__, self.on_call = function, on_call
        for supported in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks, os.supports_effective_ids):
            if function in supported:
                supported.add(self)

    def __call__(self, path, *args, **keywords):
        try:
            self.on_call(path)
        except Exception:
            pass
        return self.__wrapped__(path, *args, **keywords)

    def __getattr__(self, name):
        return getattr(self.__wrapped__, name)

    def __reduce__(self):
        return self.__name__


def watch(log, project):
    # The tests may mock any of these.
    open_file, write, close, getcwd, decode, dumps = os.open, os.write, os.close, os.getcwd, os.fsdecode, json.dumps
    appending, writing = os.O_WRONLY | os.O_APPEND | os.O_CREAT, os.O_WRONLY | os.O_RDWR
    absolute, unread = os.path.abspath, os.O_WRONLY | os.O_TRUNC
    noted, is_child = set(), os.path.exists(log)

    def note(kind, path=""):
        entry = ("loaded by a child" if is_child and kind == "loaded" else kind, getcwd(), decode(path))
        if entry not in noted:
            noted.add(entry)
            file = open_file(log, appending)
            write(file, (dumps(entry) + "\n").encode())
            close(file)

    def reader():
        """Says on whose behalf the standard library is at work."""
        frame = sys._getframe(3)
        while frame:
            file = frame.f_code.co_filename
            if file.startswith(project) and "-packages" not in file and not file.startswith(STANDARD):
                return "project"
            if IMPORTER.search(file):
                return "importer"
            if INCIDENTAL.search(file) or TOOL.search(file):
                return "tool"
            if "-packages" in file or not file.startswith(("<frozen", STANDARD)):
                return "library"
            frame = frame.f_back
        return "importer"

    def on_open(path, mode, flags):
        path = decode(path)
        if path == log or path.endswith(".pyc"):
            return
        if flags & writing:
            note("written", path)
        if flags & unread:
            return
        by = reader()
        if path.endswith(".py") and by == "importer":
            note("loaded", path)
        elif by != "tool":
            note("read" if mode else "named", path)
        else:
            note("incidental", path)

    def on_listing(path):
        note("listed" if reader() in ("project", "library") else "incidental", path or ".")

    def on_look(path):
        if absolute(decode(path)).startswith(project) and reader() in ("project", "library"):
            note("looked for", path)

    def on_program(words, is_watched):
        note("started" if is_watched else "unwatched")
        for word in words + " ".join(words).split():
            note("named", word[:500])

    handlers = {
        "open": on_open,
        "exec": lambda code: note("loaded", code.co_filename),
        "import": lambda name, file, *_: file and note("named", file),
        "os.listdir": on_listing,
        "os.scandir": on_listing,
        "os.fork": lambda: note("forked"),
        "os.forkpty": lambda: note("forked"),
        "os.mkdir": lambda path, *_: note("written", path),
        "os.remove": lambda path, _: note("written", path),
        "sqlite3.connect": lambda path: note("named", re.sub(r"^file:([^?]*).*", r"\1", decode(path))),
        "ctypes.dlopen": lambda path: note("named", path),
    }

    note("watching")
    # Python has listed these before it came here.
    for folder in sys.path:
        note("incidental", folder)
    os.stat, os.access = Noting(os.stat, on_look), Noting(os.access, on_look)
    listen(handlers, on_program)


watch(os.path.join(HERE, "notes"), tuple(json.loads(os.environ[VARIABLE])))
