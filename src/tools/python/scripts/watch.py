"""Notes which files a test run loads and reads, and which programs it starts.

It is installed as `sitecustomize`, so it also runs in each Python that the tests start. Every note is appended to a log
at once, which therefore outlasts a crash. `Note` in ../watched.ts describes the notes.
"""

import json
import os
import re
import sys

VARIABLE = "REPLAYGATE_WATCH"
HERE = os.path.dirname(__file__)
STANDARD = os.path.dirname(os.__file__)
IMPORTER = re.compile(r"importlib[./\\]_bootstrap|zipimport|runpy")
# These read source files for a message, or look through every folder on the path.
INCIDENTAL = re.compile(r"(?:warnings|traceback)\.py$|logging[/\\]|importlib[/\\_]metadata|pkg_resources")
TOOL = re.compile(r"[/\\](?:_pytest(?![/\\]_py[/\\])|coverage|iniconfig)[/\\]|replaygate_tests\.py$")
# With one of these options, Python does not load this file.
ISOLATED = re.compile(r"python\S* +(?:-\w+ +)*-\w*[IES]|\benv +-|PYTHONPATH=")


def watch(log, project):
    # The tests may mock any of these.
    open_file, write, close, getcwd, decode, dumps = os.open, os.write, os.close, os.getcwd, os.fsdecode, json.dumps
    environment, appending, writing = os.environ, os.O_WRONLY | os.O_APPEND | os.O_CREAT, os.O_WRONLY | os.O_RDWR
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
            return note("written", path)
        by = reader()
        if path.endswith(".py") and by == "importer":
            note("loaded", path)
        elif by != "tool":
            note("read" if mode else "named", path)

    def on_listing(path):
        if reader() in ("project", "library"):
            note("listed", path or ".")

    def on_start(command, variables=None):
        words = [decode(word) for word in (command if isinstance(command, (list, tuple)) else [command])]
        variables = environment if variables is None else variables
        is_watched = VARIABLE in variables and HERE in variables.get("PYTHONPATH", "")
        note("started" if is_watched and not ISOLATED.search(" ".join(words)) else "unwatched")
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
        "os.system": on_start,
        "os.exec": lambda _, *rest: on_start(*rest),
        "os.posix_spawn": lambda _, *rest: on_start(*rest),
        "os.spawn": lambda mode, path, *rest: on_start(*rest),
        "subprocess.Popen": lambda _, command, folder, variables: on_start(command, variables),
        "sqlite3.connect": lambda path: note("named", path),
        "ctypes.dlopen": lambda path: note("named", path),
    }

    def hook(event, args):
        if event in handlers:
            try:
                handlers[event](*args)
            except Exception:
                # A file may be given by its number, and the working folder may be gone. No test must fail for that.
                pass

    note("watching")
    sys.addaudithook(hook)


if VARIABLE in os.environ:
    watch(os.path.join(HERE, "notes"), tuple(json.loads(os.environ[VARIABLE])))

# The environment may have a `sitecustomize` of its own, which this one hides.
ours = sys.modules.pop("sitecustomize")
sys.path[:] = [folder for folder in sys.path if folder != HERE]
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = ours
