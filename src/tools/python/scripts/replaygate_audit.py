"""Passes Python's audit events to a watcher, and tells it about each program that the tests start."""

import os
import re
import sys

VARIABLE = "REPLAYGATE_WATCH"
HERE = os.path.dirname(__file__)
# With one of these options, Python does not load our `sitecustomize`.
ISOLATED = re.compile(r"python\S* +(?:-\w+ +)*-\w*[IES]|\benv +-|PYTHONPATH=")


def listen(handlers, on_program):
    """`on_program` gets the words of a command, and whether a Python that the command starts is watched too."""
    # The tests may mock these.
    environment, decode = os.environ, os.fsdecode

    def on_start(command, variables=None):
        words = [decode(word) for word in (command if isinstance(command, (list, tuple)) else [command])]
        variables = environment if variables is None else variables
        has_variables = VARIABLE in variables and HERE in variables.get("PYTHONPATH", "")
        on_program(words, has_variables and not ISOLATED.search(" ".join(words)))

    handlers = {
        **handlers,
        "os.system": on_start,
        "os.exec": lambda _, *rest: on_start(*rest),
        "os.posix_spawn": lambda _, *rest: on_start(*rest),
        "os.spawn": lambda mode, path, *rest: on_start(*rest),
        "subprocess.Popen": lambda _, command, folder, variables: on_start(command, variables),
    }

    def hook(event, args):
        if event in handlers or event == "open":
            try:
                # multiprocessing starts a Python with no event of its own, and then opens a pipe to it.
                if event == "open" and type(args[0]) is int and "popen_" in sys._getframe(1).f_code.co_filename:
                    on_start([])
                elif event in handlers:
                    handlers[event](*args)
            except Exception:
                # A file may be given by its number, and the working folder may be gone. No test must fail for that.
                pass

    sys.addaudithook(hook)
