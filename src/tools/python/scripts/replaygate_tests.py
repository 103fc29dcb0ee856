"""Runs a pair's tests with pytest or unittest, under coverage.py if asked to, and writes what happened."""

import json
import os
import re
import sys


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


def run_pytest(job, facts, quick):
    import pytest

    wanted = {os.path.normcase(test): test for test in job["tests"]}
    files, outcomes = {}, {}

    def file_of(node):
        return wanted.get(os.path.normcase(str(getattr(node, "path", None) or node.fspath)))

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
            if quick:
                option.tbstyle = "no"
            # The project's settings may name further tests, which do not count for this pair.
            config.args = list(job["tests"])
            yield

        def pytest_collection_finish(self, session):
            files.update((item.nodeid, file_of(item) or job["tests"][0]) for item in session.items)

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
            facts["failures"].append({"file": file, "name": as_written(test.split("::", 1)[-1])})
    if facts["failures"]:
        return
    if code in (3, 4):
        facts["broken"] = True
    elif code not in (0, 5) or len(outcomes) < len(files):
        name = "the run itself (exit code %d after %d of %d tests)" % (code, len(outcomes), len(files))
        facts["failures"].append({"file": job["tests"][0], "name": name})


def import_test(file):
    import importlib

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


def run_unittest(job, facts, quick):
    import unittest

    class Result(unittest.TextTestResult):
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
        result = unittest.TextTestRunner(resultclass=Result, failfast=quick, verbosity=0).run(tests)
        facts["skipped"] += len(result.skipped) + len(result.expectedFailures)
        failed = [test for test, _ in result.failures + result.errors] + result.unexpectedSuccesses
        names = {getattr(test, "test_case", test).id().replace(module.__name__ + ".", "") for test in failed}
        if result.shouldStop and not names:
            names = {"the run itself (it was stopped)"}
        facts["failures"] += [{"file": file, "name": name} for name in names]
        if quick and names:
            return


def start_coverage(job):
    import coverage

    os.environ["COVERAGE_FILE"] = os.path.join(job["folder"], "coverage.data")
    meter = coverage.Coverage(data_file=os.environ["COVERAGE_FILE"], data_suffix=True, branch=True)
    # The project's settings say what counts as a line. Which file is measured is the pair's to say.
    for name in ("run:include", "run:omit", "run:source_pkgs", "run:source_dirs", "report:include", "report:omit"):
        try:
            meter.set_option(name, [])
        except coverage.CoverageException:
            pass
    meter.set_option("run:source", [os.path.dirname(job["source"])])
    meter.start()
    return meter


def read_coverage(job, meter):
    meter.stop()
    meter.save()
    meter.combine([job["folder"]])
    report = os.path.join(job["folder"], "coverage.json")
    meter.json_report([job["source"]], outfile=report)
    with open(report, encoding="utf-8") as file:
        return json.load(file)


def run(job, quick=False):
    sys.path[0] = os.getcwd()
    sys.argv = [job["runner"]]
    facts = {"passed": 0, "skipped": 0, "failures": []}
    meter = job.get("coverage") and start_coverage(job)
    {"pytest": run_pytest, "unittest": run_unittest}[job["runner"]](job, facts, quick)
    if meter and facts["passed"] and not facts["failures"]:
        facts["coverage"] = read_coverage(job, meter)
    # A plain look-up could wake a lazy module.
    modules = [(name, each) for name, each in list(sys.modules.items()) if type(each) is type(sys)]
    facts["modules"] = {name: vars(each).get("__file__") for name, each in modules}
    with open(os.path.join(job["folder"], "facts.json"), "w", encoding="utf-8") as file:
        json.dump(facts, file, default=str)


def read_request():
    with open(sys.argv[1], encoding="utf-8") as file:
        return json.load(file)


if __name__ == "__main__":
    request = read_request()
    run(request, request.get("quick", False))
