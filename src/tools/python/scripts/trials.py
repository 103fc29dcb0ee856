"""Tries mutants against their test files, in order, until one detects them.

A cold run imports the project afresh. On Linux most runs are warm: a process collects the file's tests once, and each
run is a fork of it in which one function has the mutant's code. That is done only for a function that had not run by
then. The mutant is on disk too, for whatever loads the file later.

A warm run first tries the tests that call the function, if most do not. A mutant survives only the whole file, since a
test may check what an earlier one computed.

A test is unsteady if it fails with no mutant: in the whole file, among the chosen tests, or alone. It is then left out,
and ../mutate.ts has the mutants that it had detected tried again. The name None stands for the file itself.
"""

import collections
import gc
import json
import math
import os
import sys
import threading
import types

import replaygate_runs as runs
import replaygate_tests as tests
import replaygate_watcher as probes
from replaygate_runs import folder, job, sources

WARM_RESULTS = os.path.join(folder, "warm.json")
PROGRESS = os.dup(1)
# Collecting the tests and two further control runs must be worth it.
LEAST_FOR_WARM = 4
# This many tests may be found unsteady in a row before the whole file is.
MOST_UNSTEADY = 20
RUNS_IN_DOUBT = 5

unsteady = collections.defaultdict(list, job["unsteady"])
kills = collections.Counter()
launch, may_fork = runs.started, sys.platform == "linux"


def request_for(file, **more):
    common = {key: job[key] for key in ("runner", "top", "folder", "doctestsOnly")}
    return {**common, "tests": [file], "quick": True, **more}


def control(file, attempt, only=None):
    """Runs tests with no mutant until those that are left pass, and gives the facts of that run."""
    for _ in range(MOST_UNSTEADY):
        if None in unsteady[file]:
            return {}
        outcome, failed, facts = attempt(None, only, [])
        if outcome == "Survived":
            return facts
        unsteady[file].append(failed)
    unsteady[file].append(None)
    return {}


def detect(file, attempt, mutant, only=None):
    """Gives the outcome and the test that detected the mutant, or nothing. It confirms a test's kills 1, 2, 4, 8..."""
    doubted = []
    while None not in unsteady[file] + doubted and len(doubted) < MOST_UNSTEADY:
        outcome, killer, _ = attempt(mutant, only, doubted)
        if outcome == "Survived":
            break
        key = json.dumps([file, killer])
        kills[key] += 1
        if kills[key] & (kills[key] - 1):
            return outcome, killer
        again, second, _ = attempt(mutant, only, doubted)
        is_repeated = again != "Survived"
        # The mutant itself may be what makes a test fail only now and then, so only runs without it blame the test.
        suspects = [killer, second] if is_repeated else [killer]
        for name in [killer] if is_repeated and second == killer else suspects * RUNS_IN_DOUBT:
            if name not in unsteady[file] and attempt(None, only if name is None else [name], [])[0] != "Survived":
                unsteady[file].append(name)
        if is_repeated and killer not in unsteady[file] and second not in unsteady[file]:
            return again, second
        kills[key] = 0
        doubted.append(second if is_repeated and killer not in unsteady[file] else killer)
    return None


def result_of(mutant, found, is_executed=True):
    if found or len(mutant["tests"]) == 1:
        os.write(PROGRESS, b"\0")
    # A mutant that was not run lies in code that the file does not execute.
    entered = runs.entered.pop(mutant["id"], set())
    return {"found": found, "isExecuted": is_executed, "entered": None if entered is None else sorted(entered)}


def function_of(mutant):
    return None if mutant["function"] is None else sources[mutant["source"]]["functions"][mutant["function"]]


def key_of(code):
    return "%s %s %d" % (os.path.abspath(code.co_filename), code.co_name, code.co_firstlineno)


def body_key(mutant):
    """Names the function in whose body a mutant lies. Default values are no part of a function's code."""
    function = function_of(mutant)
    if function and mutant["start"] >= function["bodyStart"]:
        return "%s %s %d" % (mutant["source"], function["name"], function["line"])


def codes_in(code):
    inner = [each for each in code.co_consts if isinstance(each, types.CodeType)]
    return [code, *(deeper for each in inner for deeper in codes_in(each))]


def compiled(source, text):
    return {key_of(code): code for code in codes_in(compile(text, source, "exec", dont_inherit=True))}


class Resume(BaseException):
    """Takes a forked child back to where the runner asked which tests to run."""


class Warm(tests.Selection):
    """Holds the runner at the end of its collection, and tries mutants in forks of it."""

    def __init__(self, request, mutants, limits, passed):
        super().__init__(request)
        self.file, self.mutants, self.limits, self.passed = request["tests"][0], mutants, limits, passed
        self.calls, self.called, self.has_started_programs = {}, set(), False
        sys.addaudithook(self.audit)
        self.profile(self.note_call)

    def audit(self, event, _):
        if event in ("subprocess.Popen", "os.system", "os.fork", "os.posix_spawn"):
            self.has_started_programs = True

    def profile(self, function):
        sys.setprofile(function), threading.setprofile(function)

    def note_call(self, frame, event, _):
        if event == "call" and frame.f_code.co_filename.startswith(job["top"]):
            self.called.add((frame.f_code.co_filename, frame.f_code))

    def start(self, name):
        super().start(name)
        self.called = self.calls.setdefault(name, set())

    def findings(self):
        return {"calls": {name: [key_of(code) for _, code in called] for name, called in self.calls.items()}}

    def choose(self, names):
        self.profile(None)
        try:
            if threading.active_count() == 1 and not self.has_started_programs:
                self.try_mutants()
        except Resume:
            return super().choose(names)
        os._exit(0)

    def attempt(self, mutant, only, doubted, is_profiled=False):
        def in_child():
            for function in self.live[body_key(mutant)] if mutant else ():
                function.__code__ = mutant["code"]
            self.job = {"only": only, "skip": unsteady[self.file] + doubted}
            self.profile(self.note_call if is_profiled else None)
            raise Resume

        cpu, wall = self.limits
        return runs.observe(mutant, lambda: runs.fork(in_child, *((cpu * 3, wall * 3) if is_profiled else (cpu, wall))))

    def find_functions(self):
        """Finds the functions whose code can be replaced: it is what the file compiles to, and has not been used."""
        originals = {}
        for source in {mutant["source"] for mutant in self.mutants}:
            originals.update(compiled(source, probes.probed(sources[source]["text"], source)))
        self.live, used = collections.defaultdict(list), {key_of(code) for _, code in self.called}
        paused = {types.GeneratorType: "gi_code", types.CoroutineType: "cr_code", types.AsyncGeneratorType: "ag_code"}
        for each in gc.get_objects():
            if type(each) in paused:
                used.add(key_of(getattr(each, paused[type(each)])))
            elif type(each) is types.FunctionType and key_of(each.__code__) in originals:
                self.live[key_of(each.__code__)].append(each)
        gc.freeze()
        return {
            key: originals[key]
            for key, functions in self.live.items()
            if key not in used and all(each.__code__ == originals[key] for each in functions)
        }

    def try_mutants(self):
        file, replaceable, results, controlled = self.file, self.find_functions(), {}, set()
        outcome, _, facts = self.attempt(None, None, [], is_profiled=True)
        if outcome != "Survived" or facts["passed"] != self.passed:
            return
        calls = {name: set(keys) for name, keys in facts["calls"].items()}
        for mutant in self.mutants:
            key = body_key(mutant)
            callers = [name for name in calls if key in calls[name]]
            code = key in replaceable and callers and compiled(mutant["source"], runs.text_with(mutant)).get(key)
            if not code or code.co_freevars != replaceable[key].co_freevars:
                continue
            mutant, found = {**mutant, "code": code}, None
            if len(callers) * 2 <= len(calls):
                if key not in controlled:
                    controlled.add(key)
                    control(file, self.attempt, callers)
                found = detect(file, self.attempt, mutant, callers)
            results[mutant["id"]] = result_of(mutant, found or detect(file, self.attempt, mutant))
        control(file, self.attempt)
        with open(WARM_RESULTS, "w", encoding="utf-8") as answer:
            json.dump({"results": results, "unsteady": unsteady[file], "kills": kills}, answer)


def try_warm(file, mutants, limits, passed):
    runs.restore()
    open(WARM_RESULTS, "w").close()
    runs.forked(request_for(file), 0, job["seconds"], lambda request: Warm(request, mutants, limits, passed))
    answer = runs.read_json(WARM_RESULTS) or {"results": {}, "unsteady": unsteady[file], "kills": {}}
    unsteady[file] = answer["unsteady"]
    dict.update(kills, answer["kills"])
    for source in sources:
        runs.write(source, sources[source]["text"])
    return answer["results"]


def try_file(file, mutants):
    """Gives each mutant's result with one test file, by its id."""
    global launch, may_fork
    limits, used = (0, job["seconds"]), None

    def attempt(mutant, only, doubted, **more):
        request = request_for(file, only=only, skip=unsteady[file] + doubted, **more)
        return runs.observe(mutant, lambda: launch(request, *limits))

    def timed(*args):
        nonlocal used
        before = os.times()
        result = attempt(*args, listsModules=True)
        used = [after - earlier for earlier, after in zip(before, os.times())]
        return result

    launch = runs.started
    probes.marks[probes.OFF] = False
    outcome, _, first = timed(None, None, [])
    # The probes must not be what fails a test, as they would in a function that Numba compiles.
    if outcome != "Survived" or "numba" in first["modules"]:
        probes.marks[probes.OFF] = True
        first = control(file, timed)
    if not first.get("passed"):
        return {mutant["id"]: result_of(mutant, None, False) for mutant in mutants}
    limits = math.ceil((used[2] + used[3]) * 3) + 2, (used[4] or job["seconds"] / 100) * 10 + 15
    may_fork = may_fork and runs.preload(first["modules"])
    results, reached = {}, {}
    if may_fork and sum(1 for mutant in mutants if body_key(mutant)) >= LEAST_FOR_WARM:
        results = try_warm(file, mutants, limits, first["passed"])
    rest = [mutant for mutant in mutants if mutant["id"] not in results]
    if may_fork and rest:
        launch = runs.forked
        outcome, _, facts = attempt(None, None, [])
        if outcome != "Survived" or facts["passed"] != first["passed"]:
            launch = runs.started

    for mutant in rest:
        source, function = mutant["source"], function_of(mutant)
        place = source, mutant["function"]
        found = detect(file, attempt, mutant) if reached.get(place, True) else None
        if not found and place not in reached:
            whole = {"start": 0, "end": len(sources[source]["text"]), "text": "__import__('os')._exit(70)"}
            tripwire = {**(function["tripwire"] if function else whole), "source": source}
            reached[place] = attempt(tripwire, None, [])[0] != "Survived"
        results[mutant["id"]] = result_of(mutant, found, reached.get(place, True))
    if rest:
        control(file, attempt)
    return results


def main():
    answers = {mutant["id"]: {"executedBy": [], "entered": {}} for mutant in job["mutants"]}
    pending = job["mutants"]
    while pending:
        # The mutants that wait for the same file share its control runs. A file that some have yet to come to can wait.
        later = {file for mutant in pending for file in mutant["tests"][1:]}
        waiting = collections.Counter(mutant["tests"][0] for mutant in pending)
        file = max(waiting, key=lambda each: (each not in later, waiting[each]))
        batch = [mutant for mutant in pending if mutant["tests"][0] == file]
        results = try_file(file, batch)
        for mutant in batch:
            result, answer = results[mutant["id"]], answers[mutant["id"]]
            mutant["tests"] = [] if result["found"] else mutant["tests"][1:]
            if result["entered"] is not None:
                answer["entered"][file] = result["entered"]
            if result["found"]:
                answer["detected"] = {"status": result["found"][0], "file": file, "test": result["found"][1]}
            elif result["isExecuted"]:
                answer["executedBy"].append(file)
        pending = [mutant for mutant in pending if mutant["tests"]]
    with open(os.path.join(folder, "trials.json"), "w", encoding="utf-8") as file:
        json.dump({"answers": answers, "unsteady": unsteady}, file)
    # The libraries that were loaded for the forks must not run their exit handlers.
    os._exit(0)


main()
