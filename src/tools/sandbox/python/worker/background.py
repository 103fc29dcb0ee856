"""Catches the failures that no caller sees: in a thread, a task that nothing awaits or a future that nothing reads."""

import asyncio
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait

# How long all tests together wait for the threads that they leave running.
BACKGROUND_SECONDS = 2


class Background:
    def __init__(self):
        self.errors, self.patience = [], BACKGROUND_SECONDS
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
        futures, self.unread, started = (
            [each for each in list(self.unread) if not each.cancelled()],
            {},
            time.monotonic(),
        )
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
