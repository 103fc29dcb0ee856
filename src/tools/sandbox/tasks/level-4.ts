// Files, the clock, the network and other calls that tests must mock.
import type { Level } from "./level.js";

export const LEVEL_4: Level = {
  "load-settings": {
    code: `import json
import os

DEFAULTS = {"host": "localhost", "port": 8000}

def load_settings(path):
    """The defaults, then the JSON file if it exists, then APP_PORT. ValueError unless the file holds an object."""
    settings = dict(DEFAULTS)
    try:
        with open(path, encoding="utf-8") as file:
            stored = json.load(file)
    except FileNotFoundError:
        stored = {}
    if not isinstance(stored, dict):
        raise ValueError("settings must be an object")
    settings.update(stored)
    if "APP_PORT" in os.environ:
        settings["port"] = int(os.environ["APP_PORT"])
    return settings
`,
    bugs: {
      "shares-the-defaults": ["dict(DEFAULTS)", "DEFAULTS"],
      "port-stays-text": ['int(os.environ["APP_PORT"])', 'os.environ["APP_PORT"]'],
      "hides-broken-json": ["except FileNotFoundError", "except Exception"],
    },
  },
  retry: {
    code: `import time

def retry(action, attempts=3, delay=1):
    """Call action until it raises no ConnectionError. The wait between attempts doubles. The last error is raised."""
    for attempt in range(attempts):
        try:
            return action()
        except ConnectionError:
            if attempt == attempts - 1:
                raise
            time.sleep(delay * 2 ** attempt)
`,
    bugs: {
      "linear-waits": ["2 ** attempt", "(attempt + 1)"],
      "retries-any-error": ["except ConnectionError", "except Exception"],
      "swallows-the-last": ["attempts - 1", "attempts"],
    },
  },
  "fetch-user": {
    code: `import json
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import urlopen

def fetch_user(base, name):
    """GET base/users/name with a timeout of 5 s, as JSON. None for a 404. Other errors are raised."""
    try:
        with urlopen(f"{base.rstrip('/')}/users/{quote(name, safe='')}", timeout=5) as response:
            return json.loads(response.read())
    except HTTPError as error:
        if error.code == 404:
            return None
        raise
`,
    bugs: {
      "slash-unescaped": [", safe=''", ""],
      "hides-server-errors": ["== 404", ">= 404"],
      "no-timeout": [", timeout=5", ""],
    },
  },
  paginate: {
    code: `def all_items(client, limit=None):
    """client.page(cursor) gives {"items": [...], "next": a cursor or None}, from the cursor None on.

    Asks for no more pages than it needs for limit items.
    """
    items, cursor = [], None
    while limit is None or len(items) < limit:
        page = client.page(cursor)
        items.extend(page["items"])
        cursor = page["next"]
        if cursor is None:
            break
    return items[:limit]
`,
    bugs: {
      "cursor-zero-ends": ["cursor is None:", "not cursor:"],
      "one-page-too-many": ["< limit", "<= limit"],
      overshoots: ["items[:limit]", "items"],
    },
  },
  "rate-limiter": {
    code: `import time

class RateLimiter:
    """Allows each key limit calls in any window of seconds. Refused calls do not count."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds, self.calls = limit, seconds, {}

    def allow(self, key):
        now = time.monotonic()
        recent = self.calls[key] = [at for at in self.calls.get(key, []) if now - at < self.seconds]
        if len(recent) >= self.limit:
            return False
        recent.append(now)
        return True
`,
    bugs: {
      "window-too-long": ["< self.seconds", "<= self.seconds"],
      "refusals-count": ["return False", "return bool(recent.append(now))"],
      "keys-share": ["now = time.monotonic()", "now, key = time.monotonic(), None"],
    },
  },
  "sales-report": {
    code: `import csv

def totals_by_region(path):
    """Sum the "amount" column of a CSV file by "region". Rows with no amount are skipped."""
    totals = {}
    with open(path, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if row["amount"]:
                region = row["region"].strip()
                totals[region] = totals.get(region, 0) + int(row["amount"])
    return totals

def write_report(source, target):
    """Replace target with a line "region: total" for each region, the highest first."""
    totals = totals_by_region(source)
    with open(target, "w", encoding="utf-8") as file:
        for region in sorted(totals, key=totals.get, reverse=True):
            file.write(f"{region}: {totals[region]}\\n")
`,
    bugs: {
      appends: ['"w"', '"a"'],
      "keeps-the-last-row": ["totals.get(region, 0) + ", ""],
      "keeps-spaces": [".strip()", ""],
    },
  },
  "order-service": {
    code: `class OrderService:
    """Works with stock.reserve/release(item), payments.charge(user, cents) and mailer.send(user, text)."""

    def __init__(self, stock, payments, mailer):
        self.stock, self.payments, self.mailer = stock, payments, mailer

    def place(self, user, item, cents):
        """Gives the receipt, or None if sold out. A failed charge releases the item. A failed mail is ignored."""
        if not self.stock.reserve(item):
            return None
        try:
            receipt = self.payments.charge(user, cents)
        except Exception:
            self.stock.release(item)
            raise
        try:
            self.mailer.send(user, f"Receipt {receipt}")
        except OSError:
            pass
        return receipt
`,
    bugs: {
      "keeps-the-reservation": ["self.stock.release(item)", "pass"],
      "mail-failure-escapes": ["except OSError", "except KeyError"],
      "charges-when-sold-out": ["return None", "self.payments.charge(user, cents); return None"],
    },
  },
  "rotate-logs": {
    code: `import os

def rotate(path, max_bytes, keep=2):
    """If the file is larger than max_bytes, move it to path.1, path.1 to path.2 and so on, up to keep copies.

    Leaves an empty file in its place, and says whether it rotated.
    """
    if not os.path.exists(path) or os.path.getsize(path) <= max_bytes:
        return False
    for n in range(keep - 1, 0, -1):
        if os.path.exists(f"{path}.{n}"):
            os.replace(f"{path}.{n}", f"{path}.{n + 1}")
    os.replace(path, f"{path}.1")
    open(path, "w").close()
    return True
`,
    bugs: {
      "rotates-at-the-limit": ["<= max_bytes", "< max_bytes"],
      "one-copy-too-many": ["keep - 1", "keep"],
      "leaves-no-file": ['open(path, "w").close()', "pass"],
    },
  },
  "git-status": {
    code: `import subprocess

def changed_files(folder):
    """The sorted paths that git status lists in folder, without untracked ones. A rename gives its new path.

    RuntimeError with git's message if it fails.
    """
    done = subprocess.run(["git", "status", "--porcelain"], cwd=folder, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip())
    return sorted(line[3:].split(" -> ")[-1] for line in done.stdout.splitlines() if not line.startswith("??"))
`,
    bugs: {
      "old-name": ["[-1]", "[0]"],
      "wrong-folder": ["cwd=folder, ", ""],
      "killed-is-fine": ["!= 0", "> 0"],
    },
  },
  "cached-rates": {
    code: `class RateCache:
    """Awaits fetch(currency) at most once in ttl seconds of clock(). If that fails, an old rate serves."""

    def __init__(self, fetch, clock, ttl=60):
        self.fetch, self.clock, self.ttl, self.known = fetch, clock, ttl, {}

    async def rate(self, currency):
        currency = currency.upper()
        old = self.known.get(currency)
        if old and self.clock() - old[1] < self.ttl:
            return old[0]
        try:
            self.known[currency] = (await self.fetch(currency), self.clock())
        except ConnectionError:
            if not old:
                raise
        return self.known[currency][0]
`,
    bugs: {
      "minds-case": ["currency.upper()", "currency"],
      "expires-late": ["< self.ttl", "<= self.ttl"],
      "no-fallback": ["if not old:", "if True:"],
    },
  },
};
