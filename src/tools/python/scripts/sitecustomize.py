"""Starts our watcher, which is watch.py or probes.py, in the runner's Python and in each one that the tests start."""

import os
import sys

if "REPLAYGATE_WATCH" in os.environ:
    import replaygate_watcher  # noqa: F401

# The environment may have a `sitecustomize` of its own, which this one hides.
ours = sys.modules.pop("sitecustomize")
sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
try:
    import sitecustomize  # noqa: F401
except ImportError:
    sys.modules["sitecustomize"] = ours
