// The Python worker: it forks for each request, and only the fork sees generated code.
import { LIMITS } from "../engine.js";
import { COLLECT } from "./collect.js";
import { INSTRUMENT } from "./instrument.js";
import { PYTEST } from "./pytest.js";
import { WATCH } from "./watch.js";

/** How long all tests together wait for the threads that they leave running. */
const BACKGROUND_SECONDS = 2;

const IMPORTS = `
import sys
sys.path[:] = [path for path in sys.path if path]
import ast, asyncio, collections, contextlib, errno, functools, inspect, io, itertools, json, math, numbers, os, pathlib
import random, re, resource, select, shutil, signal, subprocess, tempfile, threading, time, types, typing, unittest, warnings
from concurrent.futures import Future, ThreadPoolExecutor, wait
from unittest import mock
`;

const FORK = String.raw`
def inspect_tests(request, emit):
    try:
        code = ast.parse(request["code"])
    except (SyntaxError, ValueError) as error:
        return emit({"broken": error_name(error)})
    try:
        tree = ast.parse(request["tests"])
        compile(tree, TESTS, "exec")
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None)
        return emit({"syntaxError": "the text is not Python" + (" (line %d)" % line if line else "")})
    rule = broken_rule(tree, code)
    emit({"syntaxError": "the text holds no code"} if not tree.body else {"stop": rule} if rule else {"done": True})


def error_name(error):
    is_named = type(error) in (NameError, ImportError, ModuleNotFoundError) and error.args
    missing = is_named and re.search(r"'([\w.]+)'", str(error.args[0]))
    return type(error).__name__ + (": " + missing.group(1) if missing else "")


def missing_import(error):
    """The module that does not exist, or the module and the name that it lacks."""
    if type(error) not in (ImportError, ModuleNotFoundError):
        return None
    quoted = re.findall(r"'([\w.]+)'", str(error))[:2]
    return ".".join(reversed(quoted)) if type(error) is ImportError else error.name


class Background:
    """Failures that no caller sees: in another thread, in a task that nothing awaits, or in a future that nothing reads."""

    def __init__(self):
        self.errors, self.patience = [], ${BACKGROUND_SECONDS}
        threading.excepthook = lambda args: self.note(args.exc_value)
        asyncio.BaseEventLoop.default_exception_handler = lambda loop, context: self.note(context.get("exception"))
        self.unread, self.error_of = {}, Future.exception
        submit = ThreadPoolExecutor.submit

        def watched(*args, **keys):
            future = submit(*args, **keys)
            self.unread[future] = True
            return future

        def reading(method):
            def read(future, timeout=None):
                self.unread.pop(future, None)
                return method(future, timeout)
            return read

        ThreadPoolExecutor.submit = watched
        Future.result, Future.exception = reading(Future.result), reading(Future.exception)

    def settle_futures(self):
        """Only a failed assertion counts, since a caller may rightly stop reading after the first other error."""
        futures, self.unread, started = [each for each in list(self.unread) if not each.cancelled()], {}, time.monotonic()
        done = wait(futures, self.patience).done
        self.patience = max(0, self.patience - (time.monotonic() - started))
        errors = [self.error_of(each) for each in futures if each in done and not each.cancelled()]
        self.errors += [error for error in errors if isinstance(error, AssertionError)]

    def note(self, error):
        if error is not None and not isinstance(error, SystemExit):
            self.errors.append(error)

    def settle(self, older):
        """Waits for the threads that are not among the older ones, and raises the first failure."""
        for thread in threading.enumerate():
            # An idle pool's threads live until the pool is shut down.
            if thread not in older and not thread.daemon and not thread.name.startswith("ThreadPoolExecutor"):
                started = time.monotonic()
                thread.join(self.patience)
                self.patience = max(0, self.patience - (time.monotonic() - started))
        errors, self.errors = self.errors, []
        if errors:
            raise errors[0]


def starts_tests(node):
    """A line such as unittest.main() or test_sum(), whose tests are run anyway."""
    call = node.value if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) else None
    if call and isinstance(call.func, ast.Attribute):
        return call.func.attr == "main" and name_of(call.func.value) in ("unittest", "pytest")
    return call and name_of(call.func).startswith("test") and not call.args


class Sink(io.TextIOBase):
    def __init__(self, stop):
        self.stop, self.size = stop, 0

    def write(self, text):
        self.size += len(text)
        if self.size > ${LIMITS.printed}:
            self.stop("the tests print too much")
        return len(text)


def run_version(request, emit, leave):
    def stop(reason):
        emit({"stop": reason})
        leave(0)
    folder, seen, names, skip = os.getcwd(), Seen(), collections.Counter(), request.get("skip", [])
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    sys.path.append(folder)
    sys.stdout = sys.stderr = Sink(stop)
    sys.stdin = io.StringIO()
    for name, text in request["files"].items():
        pathlib.Path(name).parent.mkdir(parents=True, exist_ok=True)
        pathlib.Path(name).write_text(text, "utf-8")
    tree = ast.parse(request["tests"])
    has_tests = any(isinstance(node, DEFINITIONS) and node.name.startswith("test") for node in ast.walk(tree))
    tree.body = [node for node in tree.body if not starts_tests(node)]
    for node in ast.walk(tree):
        # The tests are in no package. Written like this, a relative import fails with the name of its module.
        if isinstance(node, ast.ImportFrom) and node.level:
            node.module, node.level = "." + (node.module or node.names[0].name), 0
    sites = with_checks(tree)
    steps = [(node.lineno, compiled([node], TESTS, seen.sites.add)) for node in tree.body]
    tests, solution = types.ModuleType("test_solution" if has_tests else "__main__"), types.ModuleType("solution")
    sys.modules.update({"__main__": tests, "test_solution": tests, "solution": solution})
    guard(folder, stop)
    random.seed(0)
    try:
        code = ast.parse(request.pop("code"))
        points = with_points(code)
        exec(compiled(code.body, CODE, seen.reached.add), vars(solution))
        del code
    except BaseException as error:
        return emit({"broken": error_name(error)})
    watch_module(solution, seen, request.pop("hollow", None))
    vars(tests).update(test_builtins(stop), __file__=os.path.join(folder, TESTS), pytest=pytest, solution=solution)
    vars(tests).update((name, value) for name, value in vars(solution).items() if not name.startswith("__"))
    seen.reached.clear()
    emit({"points": points})
    background, at_start = Background(), threading.enumerate()

    def attempt(label, action, is_test):
        names[label] += 1
        name = label if names[label] == 1 else "%s #%d" % (label, names[label])
        if name in skip:
            return
        emit({"begin": name})
        result, older = {"outcome": "passed"}, threading.enumerate()
        try:
            action()
            if is_test:
                background.settle_futures()
            # A thread that a step of set-up starts may be waiting for a later step.
            background.settle(older if is_test else threading.enumerate())
        except SystemExit:
            stop("the tests exit early")
        except (Skipped, unittest.SkipTest):
            result = {"outcome": "skipped"}
        except BaseException as error:
            result = {"outcome": "failed", "error": error_name(error)}
            background.errors.clear()
            if missing_import(error):
                result.update(missing=missing_import(error), isTest=is_test)
        # What a step of set-up did is put down to the test after it.
        if is_test or seen.sites or result["outcome"] != "passed":
            checks = [sites[index] for index in sorted(seen.sites)]
            result["seen"] = {
                "checks": [form for form, _ in checks], "shapes": [str(hash(shape)) for _, shape in checks],
                "edges": list(seen.edges), "calls": [str(call) for call in seen.calls], "reached": list(seen.reached),
            }
            for each in (seen.sites, seen.edges, seen.calls, seen.reached):
                each.clear()
        emit({"end": result})

    for line, step in steps:
        attempt("line %d" % line, lambda: exec(step, vars(tests)), False)
    run_tests(tests, attempt)
    attempt("threads after the last test", lambda: (background.settle_futures(), background.settle(at_start)), False)
    emit({"done": True})


def in_fork(request, pipe):
    # The tests may replace anything in the shared modules.
    token, write, leave, encode = request.pop("token"), os.write, os._exit, json.JSONEncoder().encode
    def emit(event):
        data = ("\n" + token + encode(event) + "\n").encode()
        while data:
            data = data[write(pipe, data):]
    try:
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in (0, 1, 2):
            os.dup2(nothing, stream)
        cpu = math.ceil(request["seconds"]) + 1
        for name, most in (("CPU", cpu), ("AS", ${LIMITS.memory}), ("FSIZE", ${LIMITS.file}), ("CORE", 0)):
            # macOS refuses a limit on memory.
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(getattr(resource, "RLIMIT_" + name), (most, most))
        signal.setitimer(signal.ITIMER_PROF, request["seconds"])
        warnings.simplefilter("ignore")
        # A watched function takes two frames.
        sys.setrecursionlimit(2000)
        inspect_tests(request, emit) if request.get("inspect") else run_version(request, emit, leave)
    finally:
        leave(0)
`;

const SUPERVISOR = `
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
    while len(output) < ${LIMITS.report} and not is_late:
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


serve()
`;

export const PYTHON_WORKER: string = [IMPORTS, INSTRUMENT, WATCH, PYTEST, COLLECT, FORK, SUPERVISOR].join("\n");
