"""Runs a pair's tests once for each mutant, in a copy of the package.

Every run imports the project afresh. On Linux it is a fork of this process, which has only loaded the libraries, and
saves their start.
"""

import gc
import importlib
import itertools
import json
import math
import os
import select
import shutil
import signal
import subprocess
import sys
import time
import warnings

import replaygate_tests as tests

job = tests.read_request()
top, folder, source, text = job["top"], job["folder"], job["source"], job["text"]
FACTS, REQUEST, LOG, KEPT = (os.path.join(folder, name) for name in ("facts.json", "once.json", "log.txt", "kept"))
clock = itertools.count(1_000_000_000, 2)


def listing():
    found = {}
    for parent, folders, files in os.walk(top):
        for path in (os.path.join(parent, name) for name in folders + files):
            stat = os.lstat(path)
            found[path] = (stat.st_mode,) if os.path.isdir(path) else (stat.st_mode, stat.st_size, stat.st_mtime_ns)
    found.pop(source, None)
    return found


def restore():
    """What one mutant made the tests write or delete would fail them for all that follow."""
    global clean
    shutil.rmtree(os.environ["TMPDIR"], ignore_errors=True)
    os.makedirs(os.environ["TMPDIR"], exist_ok=True)
    now = listing()
    if now == clean:
        return
    for path in sorted(now, reverse=True):
        if now[path] != clean.get(path):
            shutil.rmtree(path, ignore_errors=True) if os.path.isdir(path) and not os.path.islink(path) else os.remove(
                path
            )
    for path in [top, *sorted(clean)]:
        kept = KEPT + path[len(top) :]
        if not os.path.lexists(path):
            os.makedirs(path) if os.path.isdir(kept) else shutil.copy2(kept, path)
    os.chdir(home)
    clean = listing()


def limit(seconds):
    """Load cannot trip a limit on processor time. The other stops a mutant that fills the memory."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if seconds:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        if is_forking:
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def forked(log, cpu, wall):
    ended, held = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            os.dup2(log.fileno(), 1), os.dup2(log.fileno(), 2)
            limit(cpu)
            sys.pycache_prefix, sys.dont_write_bytecode = os.path.join(folder, "compiled"), False
            tests.run(job, quick=True)
        finally:
            os._exit(0)
    os.close(held)
    deadline = time.monotonic() + wall
    # The pipe wakes us at once, unless a process that the tests started holds it too.
    while True:
        if select.select([ended], [], [], 0.2)[0]:
            time.sleep(0.001)
        done, status = os.waitpid(pid, os.WNOHANG)
        if done:
            os.close(ended)
            return os.waitstatus_to_exitcode(status)
        if time.monotonic() > deadline:
            os.kill(pid, signal.SIGKILL), os.waitpid(pid, 0), os.close(ended)
            return None


def started(log, cpu, wall):
    limits = {} if os.name == "nt" else {"preexec_fn": lambda: limit(cpu)}
    try:
        command = [sys.executable, tests.__file__, REQUEST]
        return subprocess.run(
            command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, timeout=wall, **limits
        ).returncode
    except subprocess.TimeoutExpired:
        return None


def trial(edit=None, cpu=0, wall=None):
    """Gives the outcome, and the facts if the tests came to an end."""
    restore()
    with open(source, "w", encoding=job["encoding"]) as file:
        file.write(text[: edit["start"]] + edit["text"] + text[edit["end"] :] if edit else text)
    # Python takes a compiled file for current if its source has the same size and second.
    os.utime(source, (next(clock),) * 2)
    if os.path.exists(FACTS):
        os.remove(FACTS)
    with open(LOG, "wb") as log:
        code = (forked if is_forking else started)(log, cpu, wall or job["seconds"])
    try:
        with open(FACTS, encoding="utf-8") as file:
            facts = json.load(file)
    except (OSError, ValueError):
        return ("Timeout" if code is None or -code == getattr(signal, "SIGXCPU", None) else "Killed"), None
    return ("Killed" if facts["failures"] or facts.get("broken") else "Survived"), facts


def finish(**answer):
    with open(os.path.join(folder, "trials.json"), "w", encoding="utf-8") as file:
        json.dump(answer, file)
    os._exit(0)


def control(problem, *limits):
    outcome, facts = trial(None, *limits)
    if outcome != "Survived" or not facts["passed"]:
        finish(problem=problem, failures=facts["failures"] if facts else [])
    return facts


def preload(modules):
    """Says whether the libraries could be loaded without any of the project."""
    from importlib import metadata

    own = {name.split(".")[0] for name, file in modules.items() if str(file).startswith(top + os.sep)}
    # pytest wants to be the first to load its plugins.
    plugins = {point.module.split(".")[0] for point in metadata.entry_points(group="pytest11")}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, file in modules.items():
            if file and name.split(".")[0] not in own | plugins and not name.endswith("__main__"):
                try:
                    importlib.import_module(name)
                except BaseException:
                    pass
    return not own & set(sys.modules)


home, is_forking = os.getcwd(), False
os.chmod(source, 0o644)
shutil.copytree(top, KEPT)
clean = listing()
with open(REQUEST, "w", encoding="utf-8") as file:
    json.dump({**job, "quick": True, "text": None, "mutants": None, "tripwires": None}, file)

before = os.times()
first = control("red")
after = os.times()
used = after.children_user + after.children_system - before.children_user - before.children_system
limits = math.ceil(used * 3) + 2, (after.elapsed - before.elapsed or job["seconds"] / 100) * 10 + 15

if sys.platform == "linux" and preload(first["modules"]):
    import resource

    is_forking, memory = True, (4 << 30) + 4096 * resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    # pytest collects garbage several times a run, and would copy every page of ours to do so.
    gc.freeze()
    outcome, facts = trial(None, *limits)
    is_forking = outcome == "Survived" and facts["passed"] == first["passed"]

if trial({"start": 0, "end": len(text), "text": "__import__('os')._exit(70)"}, *limits)[0] == "Survived":
    finish(problem="unloaded")

reached, outcomes = {None: True}, []
for mutant in job["mutants"]:
    function = mutant["function"]
    if function not in reached:
        reached[function] = trial(job["tripwires"][function], *limits)[0] != "Survived"
    outcomes.append(trial(mutant, *limits)[0] if reached[function] else "NoCoverage")
control("spoiled", *limits)
finish(outcomes=outcomes)
