"""Prints the program and the prefix of the Python behind a virtual environment, whose packages are not used."""

import os
import sys

for path in getattr(sys, "_base_executable", sys.executable), sys.base_prefix:
    print(os.path.realpath(path))
