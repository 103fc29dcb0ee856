"""Runs test files with pytest or unittest, under coverage.py if asked to, and writes what happened."""

import importlib.util
import json
import os
import re
import sys

APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND


class Selection:
    """Decides which of the collected tests run. The job may have names to run `only`, and names to `skip`."""

    def __init__(self, job):
        self.job = job
        self.current = job.get("quick") and os.open(os.path.join(job["folder"], "current"), APPEND)

    def choose(self, names):
        only = self.job.get("only")
        return set(names if only is None else only) - set(self.job.get("skip", ()))

    def start(self, name, write=os.write):
        """Leaves the name of the test that is running, in case it ends the process."""
        if self.current:
            write(self.current, (json.dumps(name) + "\n").encode())

    def findings(self):
        return {}


def describe(error):
    while error.__cause__ is not None and type(error).__module__.startswith("_pytest"):
        error = error.__cause__
    return "%s: %s" % (type(error).__name__, (str(error).splitlines() or [""])[0])


def as_written(name):
    """pytest escapes a parameter in a test's id, and a credential would not be known in that form."""
    try:
        return name.encode("latin-1", "backslashreplace").decode("unicode_escape")
    except UnicodeError:
        return name


def note_unloaded(facts, file, error):
    facts["failures"].append({"file": file, "name": "the file itself (%s)" % describe(error)})
    cause = error.__cause__ or error
    if isinstance(cause, ModuleNotFoundError) and cause.name:
        facts["missing"] = cause.name


def is_ignored(session, test):
    """Asks the project's settings and `conftest.py` files, which pytest does not do for a file that it is given."""
    from pathlib import Path

    paths = [path for path in (Path(test), *Path(test).parents) if Path.cwd() in path.parents]
    try:
        hooks = ((path, session.gethookproxy(path.parent)) for path in paths)
        return any(hook.pytest_ignore_collect(collection_path=path, config=session.config) for path, hook in hooks)
    except Exception:
        return False


def run_pytest(job, facts, selection):
    import pytest

    quick = job.get("quick")
    wanted = {os.path.normcase(test): test for test in job["tests"]}
    files, outcomes = {}, {}

    def file_of(node):
        return wanted.get(os.path.normcase(str(getattr(node, "path", None) or node.fspath)))

    def name_of(test):
        return as_written(test.split("::", 1)[-1])

    def is_found_unasked(item):
        """In a module that it is given, pytest takes a function such as `test_connection` for a test."""
        return hasattr(item, "dtest") or file_of(item) not in job["doctestsOnly"]

    class Witness:
        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_load_initial_conftests(self, early_config):
            # pytest-cov would take the tracer, and fail on its threshold for the whole project.
            early_config.known_args_namespace.cov_source = []
            error = (yield).excinfo
            if error:
                cause = error[1].__cause__ or error[1].__context__ or error[1]
                note_unloaded(facts, str(getattr(error[1], "path", job["tests"][0])), cause)

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_cmdline_main(self, config):
            option = config.option
            if hasattr(option, "numprocesses"):
                option.numprocesses, option.dist, option.tx = 0, "no", []
            if getattr(option, "randomly_seed", None) == "default":
                option.randomly_seed = 1
            option.maxfail = 1 if quick else 0
            option.continue_on_collection_errors = not quick
            if quick:
                option.tbstyle = "no"
            # The project's settings may name further tests, which do not count here.
            config.args = list(job["tests"])
            yield

        @pytest.hookimpl(tryfirst=True)
        def pytest_collection(self, session):
            if job.get("obeysIgnores") and is_ignored(session, job["tests"][0]):
                facts["isLeftOut"] = True
                return True

        def pytest_collection_finish(self, session):
            session.items[:] = filter(is_found_unasked, session.items)
            chosen = selection.choose([name_of(item.nodeid) for item in session.items])
            session.items[:] = [item for item in session.items if name_of(item.nodeid) in chosen]
            files.update((item.nodeid, file_of(item) or job["tests"][0]) for item in session.items)

        def pytest_runtest_logstart(self, nodeid):
            selection.start(name_of(nodeid))

        def pytest_exception_interact(self, node, call, report):
            if report.when == "collect":
                note_unloaded(facts, file_of(node) or job["tests"][0], call.excinfo.value)

        def pytest_runtest_logreport(self, report):
            # A subtest reports under its test's id, and that may pass afterwards.
            if outcomes.get(report.nodeid) != "failed" and (report.when == "call" or not report.passed):
                outcomes[report.nodeid] = report.outcome

    code = int(pytest.main(["-q"] + job["tests"], plugins=[Witness()]))
    for test, file in files.items():
        if outcomes.get(test) in ("passed", "skipped"):
            facts[outcomes[test]] += 1
        elif outcomes.get(test) == "failed":
            facts["failures"].append({"file": file, "name": name_of(test)})
    if facts["failures"]:
        return
    if code in (3, 4):
        facts["broken"] = True
    elif code not in (0, 5) or len(outcomes) < len(files):
        name = "the run itself (exit code %d after %d of %d tests)" % (code, len(outcomes), len(files))
        facts["failures"].append({"file": job["tests"][0], "name": name})


def import_test(file):
    base = os.path.dirname(file)
    sys.path.append(base)
    while os.path.isfile(os.path.join(base, "__init__.py")):
        base = os.path.dirname(base)
    with open(file, "rb") as source:
        if base == os.path.dirname(file) and re.search(rb"(?m)^from \.", source.read()):
            base = os.getcwd()
    sys.path.insert(0, base)
    name = os.path.relpath(file, base)[: -len(".py")].replace(os.sep, ".")
    module = importlib.import_module(name)
    if not os.path.samefile(module.__file__, file):
        raise ImportError("another module is also called " + name)
    return module


def run_unittest(job, facts, selection):
    import unittest

    def name_of(test):
        return getattr(test, "test_case", test).id().replace(module.__name__ + ".", "")

    def suites_in(suite):
        return [suite, *(each for test in suite if isinstance(test, unittest.TestSuite) for each in suites_in(test))]

    class Result(unittest.TextTestResult):
        def startTest(self, test):
            selection.start(name_of(test))
            super().startTest(test)

        def addSuccess(self, test):
            facts["passed"] += 1

    for file in job["tests"]:
        try:
            module = import_test(file)
            tests = unittest.defaultTestLoader.loadTestsFromModule(module)
        except unittest.SkipTest:
            facts["skipped"] += 1
            continue
        except BaseException as error:
            note_unloaded(facts, file, error)
            continue
        suites = suites_in(tests)
        chosen = selection.choose([name_of(test) for suite in suites for test in suite if hasattr(test, "id")])
        for suite in suites:
            suite._tests = [test for test in suite if not hasattr(test, "id") or name_of(test) in chosen]
        result = unittest.TextTestRunner(resultclass=Result, failfast=job.get("quick"), verbosity=0).run(tests)
        facts["skipped"] += len(result.skipped) + len(result.expectedFailures)
        names = set(map(name_of, [test for test, _ in result.failures + result.errors] + result.unexpectedSuccesses))
        if result.shouldStop and not names:
            names = {"the run itself (it was stopped)"}
        facts["failures"] += [{"file": file, "name": name} for name in sorted(names)]


def start_coverage(job):
    import coverage

    os.environ["COVERAGE_FILE"] = os.path.join(job["folder"], "coverage.data")
    meter = coverage.Coverage(data_file=os.environ["COVERAGE_FILE"], data_suffix=True, branch=True)
    # The project's settings say what counts as a line. Which files are measured is the job's to say.
    lists = ["run:include", "run:omit", "run:source", "run:source_pkgs", "run:source_dirs"]
    options = dict.fromkeys(lists, [])
    if "sources" in job:
        options["run:source"] = sorted({os.path.dirname(source) for source in job["sources"]})
    else:
        # Without these, what runs in a thread or a greenlet would seem not to have run.
        options["run:concurrency"] = ["thread", "greenlet"] if importlib.util.find_spec("greenlet") else ["thread"]
        # Only this core notes that a function was entered.
        os.environ["COVERAGE_CORE"] = "ctrace"
        options.update({"run:source": [job["top"]], "run:core": "ctrace", "run:relative_files": False, "paths": {}})
    for name, value in options.items():
        try:
            meter.set_option(name, value)
        except coverage.CoverageException:
            pass
    meter.start()
    return meter


def has_traced_all_threads(meter):
    """coverage.py misses a thread that `threading` did not start, such as a compiled library's.

    Python gives each thread that runs its code a state with the next number, so a new state tells how many there were.
    """
    try:
        from ctypes import PYFUNCTYPE, c_uint64, c_void_p, pythonapi
    except ImportError:
        return False

    def call(name, result, *args):
        return PYFUNCTYPE(result, *[c_void_p] * len(args))((name, pythonapi))(*args)

    state = call("PyThreadState_New", c_void_p, call("PyInterpreterState_Get", c_void_p))
    threads = call("PyThreadState_GetID", c_uint64, state) - 1
    call("PyThreadState_Clear", None, state)
    call("PyThreadState_Delete", None, state)
    return threads == len(meter._collector.tracers)


def count_lines(meter, source):
    """Gives `Counted` of ../run-tests.ts, or nothing for a file that was not loaded."""
    import coverage.python

    try:
        analysis = meter._analyze(source)
        regions = coverage.python.PythonFileReporter(source, meter).code_regions()
    except coverage.CoverageException:
        return None
    if analysis.statements and not analysis.executed:
        return None
    exits = analysis.branch_stats().items()
    return {
        "lines": [[line, int(line not in analysis.missing)] for line in sorted(analysis.statements)],
        "branches": [[line, int(index < taken)] for line, (total, taken) in exits for index in range(total)],
        "functions": [[it.start, int(bool(it.lines & analysis.executed))] for it in regions if it.kind == "function"],
    }


def read_coverage(job, facts, meter, is_complete):
    meter.stop()
    meter.save()
    meter.combine([job["folder"]])
    data = meter.get_data()
    if "sources" in job:
        facts["counted"] = {source: count_lines(meter, source) for source in job["sources"]}
    # Numba runs a function without Python, so that it leaves no trace.
    elif is_complete and "numba" not in sys.modules and has_traced_all_threads(meter):
        facts["arcs"] = {file: data.arcs(file) for file in data.measured_files() if data.arcs(file)}


def run(job, selection):
    sys.path[0] = os.getcwd()
    sys.argv = [job["runner"]]
    facts = {"passed": 0, "skipped": 0, "failures": []}
    meter = job.get("coverage") and start_coverage(job)
    tracer, tracers = sys.gettrace(), set()
    if meter and "sources" not in job:
        sys.addaudithook(lambda event, _: event == "sys.settrace" and tracers.add(sys._getframe(1).f_code.co_filename))
    {"pytest": run_pytest, "unittest": run_unittest}[job["runner"]](job, facts, selection)
    if meter:
        # What ran while a test had taken the tracer away is not known.
        ours = re.compile(r"[/\\](?:coverage[/\\]\w+|threading|doctest)\.py$")
        read_coverage(job, facts, meter, sys.gettrace() is tracer and all(map(ours.search, tracers)))
    if job.get("listsModules"):
        # A plain look-up could wake a lazy module.
        modules = [(name, each) for name, each in list(sys.modules.items()) if type(each) is type(sys)]
        facts["modules"] = {name: vars(each).get("__file__") for name, each in modules}
    with open(os.path.join(job["folder"], "facts.json"), "w", encoding="utf-8") as file:
        json.dump({**facts, **selection.findings()}, file, default=str)


def read_request():
    with open(sys.argv[1], encoding="utf-8") as file:
        return json.load(file)


if __name__ == "__main__":
    request = read_request()
    run(request, Selection(request))
