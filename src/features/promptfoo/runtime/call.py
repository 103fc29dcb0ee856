"""Calls one function that was written for promptfoo, with arguments from standard input, and prints the outcome."""

import asyncio
import dataclasses
import importlib.util
import inspect
import json
import math
import os
import sys
import sysconfig

request = json.load(sys.stdin.buffer)
outcome = {}

# Whatever the function prints goes to standard error, so that it is not taken for the outcome.
channel = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


class Context(dict):
    """A context that notes when the function asks for something which only promptfoo has."""

    def get(self, key, default=None):
        return super().get(self.noted(key), default)

    def __getitem__(self, key):
        return super().__getitem__(self.noted(key))

    def __contains__(self, key):
        return super().__contains__(self.noted(key))

    def noted(self, key):
        if key in request["absent"]:
            outcome["asked"] = key
        return key


def load():
    if "source" in request:
        names = {"json": json, "math": math}
        exec(request["source"], names)
        return names["main"]
    sys.path.insert(0, os.path.dirname(request["file"]))
    name = os.path.splitext(os.path.basename(request["file"]))[0]
    spec = importlib.util.spec_from_file_location(name, request["file"])
    found = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(found)
    for part in request["name"].split("."):
        found = getattr(found, part)
    return found


def as_data(value):
    return dataclasses.asdict(value) if dataclasses.is_dataclass(value) else value.model_dump()


def note_reading(event, args):
    if event == "open" and isinstance(args[0], (str, os.PathLike)) and not args[2] & (os.O_WRONLY | os.O_RDWR):
        opened.add(os.path.abspath(args[0]))


def used_files():
    """Lists what the function imported or read, less Python's own files and those of installed packages."""
    imported = {getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())}
    installed = tuple(os.path.join(sysconfig.get_path(name), "") for name in ("stdlib", "purelib", "platlib"))
    files = {os.path.abspath(file) for file in imported | opened if isinstance(file, str)}
    own = (file for file in files if not file.startswith((*installed, "/proc/")) and not file.endswith(".pyc"))
    return sorted(file for file in own if os.path.isfile(file) and os.access(file, os.R_OK))


opened = set()
sys.addaudithook(note_reading)
function = load()
*first, last = request["args"]
try:
    result = function(*first, Context(last) if request["absent"] else last)
    outcome["value"] = asyncio.run(result) if inspect.iscoroutine(result) else result
except ImportError:
    raise
except Exception as error:
    outcome["error"] = f"{type(error).__name__}: {error}"
outcome["used"] = used_files()
json.dump(outcome, channel, default=as_data)
channel.close()
