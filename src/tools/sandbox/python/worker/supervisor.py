"""Reads a request from each line of the input, forks for it, and prints what the fork reported."""

import json
import os
import select
import shutil
import signal
import sys
import time
import typing  # noqa: F401 - Tests often import it, and each fork then finds it loaded.

from fork import in_fork


def answer(request):
    os.mkdir("run")
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        os.close(reader)
        os.chdir("run")
        in_fork(request, writer)
    os.close(writer)
    output, is_late, deadline = b"", False, time.monotonic() + request["patience"]
    while len(output) < request["limits"]["report"] and not is_late:
        is_late = not select.select([reader], [], [], max(0, deadline - time.monotonic()))[0]
        more = b"" if is_late else os.read(reader, 1 << 16)
        if not more:
            break
        output += more
    os.kill(child, signal.SIGKILL)
    status = os.waitpid(child, 0)[1]
    os.close(reader)
    shutil.rmtree("run", ignore_errors=True)
    is_late = is_late or (os.WIFSIGNALED(status) and os.WTERMSIG(status) in (signal.SIGPROF, signal.SIGXCPU))
    try:
        # As the first process of its namespace, this one inherits whatever got away, and takes it along when it ends.
        os.waitpid(-1, os.WNOHANG)
        is_spent = True
    except ChildProcessError:
        is_spent = bool(os.listdir("."))
    return {"output": output.decode("utf-8", "replace"), "isLate": is_late, "isSpent": is_spent}


def serve():
    while sys.stdin.buffer.peek(1):
        print(json.dumps(answer(json.loads(sys.stdin.buffer.readline()))), flush=True)
