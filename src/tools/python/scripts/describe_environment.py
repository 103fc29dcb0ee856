"""Prints the fields of `Environment` in ../environment.ts, on a line that start-up noise cannot be taken for."""

import json
import pkgutil
import sys
import sysconfig
from importlib import metadata


def version(name):
    try:
        return {name: metadata.version(name)}
    except Exception:
        return {}


standard = [each for each in sys.path[1:] if "-packages" not in each and each.startswith(sys.base_prefix)]
print(
    "environment|"
    + json.dumps(
        {
            "tag": sys.implementation.cache_tag + getattr(sys, "abiflags", "") + "-" + sysconfig.get_platform(),
            "base": getattr(sys, "_base_executable", sys.executable),
            "path": [each for each in sys.path[1:] if "-packages" not in each and not each.startswith(sys.base_prefix)],
            "sites": [each for each in sys.path[1:] if each not in standard],
            "standard": [*sys.builtin_module_names, *(module.name for module in pkgutil.iter_modules(standard))],
            "packages": {k: v for name in ("pytest", "coverage", "mutmut", "pip") for k, v in version(name).items()},
        }
    )
)
