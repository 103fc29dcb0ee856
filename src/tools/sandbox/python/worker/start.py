"""Starts the worker. The argument holds each module's text by its name, so the tests find no file of ours."""

import sys

# The working folder is the tests', and nothing of ours may be imported from there.
sys.path[:] = [path for path in sys.path if path]


def load_supervisor():
    import json
    import types

    sources = json.loads(sys.argv.pop())
    for name, source in sources.items():
        module = sys.modules[name] = types.ModuleType(name)
        exec(compile(source, "<%s>" % name, "exec"), vars(module))
    # The tests must not be able to import the scorer.
    return {name: sys.modules.pop(name) for name in sources}["supervisor"]


load_supervisor().serve()
