"""Runs one test file with one mutant written into the copy of the project, within limits, and cleans up after it.

A run is a new Python, or on Linux a fork of this process, which has loaded only libraries and so saves their start.
"""

import gc
import importlib
import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
import warnings
import zlib

import replaygate_tests as tests
import replaygate_watcher as probes

job = tests.read_request()
top, folder, sources = job["top"], job["folder"], job["sources"]
FACTS, CURRENT, REQUEST, LOG = (
    os.path.join(folder, name) for name in ("facts.json", "current", "once.json", "log.txt")
)
KEPT = probes.KEPT
# For each mutant's id, this has what its runs with the present test file entered, or None if that is not known.
entered = {}


def listing():
    found = {}
    for parent, folders, files in os.walk(top):
        for path in (os.path.join(parent, name) for name in folders + files):
            stat = os.lstat(path)
            found[path] = (stat.st_mode,) if os.path.isdir(path) else (stat.st_mode, stat.st_size, stat.st_mtime_ns)
    return {path: stat for path, stat in found.items() if path not in sources}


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
            is_folder = os.path.isdir(path) and not os.path.islink(path)
            shutil.rmtree(path, ignore_errors=True) if is_folder else os.remove(path)
    for path in [top, *sorted(clean)]:
        kept = KEPT + path[len(top) :]
        if not os.path.lexists(path):
            os.makedirs(path) if os.path.isdir(kept) else shutil.copy2(kept, path)
    os.chdir(home)
    clean = listing()


def text_with(edit):
    text = sources[edit["source"]]["text"]
    return text[: edit["start"]] + edit["text"] + text[edit["end"] :]


def write(source, text):
    with open(source, "w", encoding=sources[source]["encoding"]) as file:
        file.write(text)
    # Python takes a compiled file for current if its source has the same size and time, so each text has its own time.
    stamp = 400_000_000 + zlib.crc32(text.encode("utf-8", "replace")) % 1_000_000_000
    os.utime(source, (stamp, stamp))


def limit(seconds, is_fork):
    """Load cannot trip a limit on processor time. The other stops a mutant that fills the memory."""
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if seconds:
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds + 1))
        if is_fork:
            memory = (4 << 30) + 4096 * largest
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def fork(in_child, cpu, wall):
    """Gives the exit code of a child process, or None if it ran out of time."""
    ended, held = os.pipe()
    pid = os.fork()
    if pid == 0:
        limit(cpu, True)
        in_child()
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


def forked(request, cpu, wall, selection=tests.Selection):
    def in_child():
        try:
            log = os.open(LOG, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
            os.dup2(log, 1), os.dup2(log, 2)
            # Code with probes and code without them are cached apart.
            sys.pycache_prefix = os.path.join(folder, "compiled%d" % probes.marks[probes.OFF])
            sys.dont_write_bytecode = False
            tests.run(request, selection(request))
        finally:
            os._exit(0)

    return fork(in_child, cpu, wall)


def started(request, cpu, wall):
    with open(REQUEST, "w", encoding="utf-8") as file:
        json.dump(request, file)
    limits = {} if os.name == "nt" else {"preexec_fn": lambda: limit(cpu, False)}
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    try:
        return subprocess.run([sys.executable, tests.__file__, REQUEST], timeout=wall, **streams, **limits).returncode
    except subprocess.TimeoutExpired:
        return None


def read_json(path):
    try:
        with open(path, encoding="utf-8") as file:
            return json.load(file)
    except (OSError, ValueError):
        return None


def observe(edit, run):
    """Gives the outcome of a run, the test that failed or None if it was no test, and the facts if there are any."""
    restore()
    for path in (FACTS, CURRENT):
        open(path, "w").close()
    if edit:
        write(edit["source"], text_with(edit))
    probes.clear()
    code = run()
    if edit and "id" in edit:
        before, now = entered.get(edit["id"], set()), probes.entered()
        entered[edit["id"]] = None if before is None or now is None else before | now
    if edit:
        write(edit["source"], sources[edit["source"]]["text"])
    facts = read_json(FACTS)
    with open(CURRENT, encoding="utf-8") as file:
        begun = [json.loads(line) for line in file]
    if not facts:
        is_late = code is None or -code == getattr(signal, "SIGXCPU", None)
        return "Timeout" if is_late else "Killed", begun[-1] if begun else None, {}
    failed = [failure["name"] for failure in facts["failures"]]
    if not failed and not facts.get("broken"):
        return "Survived", None, facts
    return "Killed", next((name for name in failed if name in begun), None), facts


def preload(modules):
    """Says whether the libraries could be loaded without any of the project."""
    global largest
    import resource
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
    largest = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    # pytest collects garbage several times a run, and would copy every page of ours to do so.
    gc.freeze()
    return not own & set(sys.modules)


home, largest = os.getcwd(), 0
for source in sources:
    os.chmod(source, 0o644)
    write(source, sources[source]["text"])
shutil.copytree(top, KEPT)
clean = listing()
