// Functions, classes and modules that depend on each other.
import type { Level } from "./level.js";

export const LEVEL_3: Level = {
  checkout: {
    code: `def subtotal(lines):
    """Lines are (cents, quantity). From ten of an item on, that line is 10% off, rounded down."""
    return sum(cents * n * 9 // 10 if n >= 10 else cents * n for cents, n in lines)

def shipping(cents):
    """499 cents, or free for nothing and from 5000."""
    return 0 if cents == 0 or cents >= 5000 else 499

def total(lines, coupon=0):
    """The coupon comes off before shipping is worked out, and never below zero."""
    due = max(0, subtotal(lines) - coupon)
    return due + shipping(due)
`,
    bugs: {
      "discount-from-eleven": ["n >= 10", "n > 10"],
      "shipping-before-coupon": ["shipping(due)", "shipping(subtotal(lines))"],
      "pays-out": ["max(0, subtotal(lines) - coupon)", "subtotal(lines) - coupon"],
    },
  },
  calculator: {
    code: `import re

def tokenize(text):
    return re.findall(r"\\d+|\\S", text)

def to_postfix(tokens):
    """* and / bind tighter than + and -. Equal operators go from left to right."""
    rank, output, stack = {"+": 1, "-": 1, "*": 2, "/": 2}, [], []
    for token in tokens:
        if token.isdigit():
            output.append(token)
            continue
        if token not in rank:
            raise ValueError(f"unknown sign {token}")
        while stack and rank[stack[-1]] >= rank[token]:
            output.append(stack.pop())
        stack.append(token)
    return output + stack[::-1]

def calculate(text):
    stack = []
    for token in to_postfix(tokenize(text)):
        if token.isdigit():
            stack.append(int(token))
        else:
            b, a = stack.pop(), stack.pop()
            stack.append(a + b if token == "+" else a - b if token == "-" else a * b if token == "*" else a / b)
    return stack[0]
`,
    bugs: {
      "right-to-left": [">= rank", "> rank"],
      "loose-division": ['"/": 2', '"/": 1'],
      "single-digits": ["\\d+|", "\\d|"],
    },
  },
  "lru-cache": {
    code: `class LruCache:
    """Holds capacity entries. Reading or writing a key makes it the newest, and the oldest goes first."""

    def __init__(self, capacity):
        if capacity < 1:
            raise ValueError("capacity must be positive")
        self.capacity, self.entries = capacity, {}

    def get(self, key, default=None):
        if key not in self.entries:
            return default
        self.put(key, self.entries[key])
        return self.entries[key]

    def put(self, key, value):
        self.entries.pop(key, None)
        self.entries[key] = value
        if len(self.entries) > self.capacity:
            del self.entries[next(iter(self.entries))]
`,
    bugs: {
      "reading-does-not-refresh": ["self.put(key, self.entries[key])", "pass"],
      "one-too-few": ["> self.capacity", ">= self.capacity"],
      "capacity-zero": ["< 1", "< 0"],
    },
  },
  "build-order": {
    code: `def all_nodes(needs):
    """needs maps a node to those that must come before it."""
    return sorted(set(needs) | {each for some in needs.values() for each in some})

def ready(needs, done):
    return [node for node in all_nodes(needs) if node not in done and all(each in done for each in needs.get(node, ()))]

def build_order(needs):
    """Always takes the alphabetically first node that is ready. ValueError for a cycle."""
    done = []
    while ready(needs, done):
        done.append(ready(needs, done)[0])
    if len(done) < len(all_nodes(needs)):
        raise ValueError("cycle")
    return done
`,
    bugs: {
      "takes-the-last": ["[0]", "[-1]"],
      "whole-rounds": ["append(ready(needs, done)[0])", "extend(ready(needs, done))"],
      "misses-some-cycles": ["len(all_nodes(needs))", "len(needs)"],
    },
  },
  ledger: {
    code: `class Overdrawn(Exception):
    pass

class Account:
    def __init__(self, balance=0, overdraft=0):
        self.balance, self.overdraft = balance, overdraft

    def deposit(self, amount):
        self.balance += positive(amount)

    def withdraw(self, amount):
        """The balance may go down to minus the overdraft."""
        if positive(amount) > self.balance + self.overdraft:
            raise Overdrawn(amount)
        self.balance -= amount

def positive(amount):
    if amount <= 0:
        raise ValueError("amount must be positive")
    return amount

def transfer(source, target, amount):
    """All or nothing."""
    source.withdraw(amount)
    target.deposit(amount)
`,
    bugs: {
      "not-atomic": [
        "source.withdraw(amount)\n    target.deposit(amount)",
        "target.deposit(amount)\n    source.withdraw(amount)",
      ],
      "stops-short": [") > self", ") >= self"],
      "takes-zero": ["<= 0", "< 0"],
    },
  },
  "word-ranks": {
    code: `import re
from collections import Counter

def words(text):
    """Lower-case words. An apostrophe inside a word belongs to it."""
    return re.findall(r"[a-z]+(?:'[a-z]+)?", text.lower())

def frequencies(text, ignore=()):
    ignored = {word.lower() for word in ignore}
    return Counter(word for word in words(text) if word not in ignored)

def top_words(text, n, ignore=()):
    """The n most frequent words. Ties go by the alphabet."""
    counts = frequencies(text, ignore)
    return sorted(counts, key=lambda word: (-counts[word], word))[:n]
`,
    bugs: {
      "ties-by-position": ["(-counts[word], word)", "-counts[word]"],
      "ignore-minds-case": ["{word.lower() for", "{word for"],
      "splits-apostrophes": ["(?:'[a-z]+)?", ""],
    },
  },
  workdays: {
    code: `from datetime import timedelta

def is_workday(day, holidays=()):
    return day.weekday() < 5 and day not in holidays

def add_workdays(day, n, holidays=()):
    """Move by n workdays, backwards if n is negative."""
    step = timedelta(1 if n > 0 else -1)
    for _ in range(abs(n)):
        day += step
        while not is_workday(day, holidays):
            day += step
    return day

def workdays_between(start, end, holidays=()):
    """Counts start and not end."""
    return sum(is_workday(start + timedelta(n), holidays) for n in range((end - start).days))
`,
    bugs: {
      "adding-forgets-holidays": ["not is_workday(day, holidays)", "not is_workday(day)"],
      "never-backwards": ["abs(n)", "n"],
      "counts-the-end": [".days)", ".days + 1)"],
    },
  },
  matrices: {
    code: `def shape(matrix):
    """(rows, columns). ValueError if it is empty or ragged."""
    if not matrix or len({len(row) for row in matrix}) > 1:
        raise ValueError("not a matrix")
    return len(matrix), len(matrix[0])

def multiply(a, b):
    if shape(a)[1] != shape(b)[0]:
        raise ValueError("shapes do not fit")
    return [[sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a]

def power(matrix, n):
    """A square matrix to a power of 0 or more."""
    size = shape(matrix)[0]
    result = [[int(i == j) for j in range(size)] for i in range(size)]
    for _ in range(n):
        result = multiply(result, matrix)
    return result
`,
    bugs: {
      "takes-ragged": ["> 1", "> 2"],
      "square-only": ["shape(a)[1] != shape(b)[0]", "shape(a) != shape(b)"],
      "power-zero-is-one": ["range(n)", "range(max(n, 1))"],
    },
  },
  permissions: {
    code: `from roles import GRANTS, PARENTS

def lineage(role):
    """The role and those it inherits from, the nearest first. KeyError for an unknown role."""
    if role not in GRANTS:
        raise KeyError(role)
    return [role] + (lineage(PARENTS[role]) if role in PARENTS else [])

def covers(grant, action):
    """A grant like "post:*" covers every action on posts."""
    return grant == action or (grant.endswith(":*") and action.startswith(grant[:-1]))

def may(roles, action):
    return any(covers(grant, action) for role in roles for each in lineage(role) for grant in GRANTS[each])
`,
    bugs: {
      "one-level-only": ["lineage(PARENTS[role])", "[PARENTS[role]]"],
      "prefix-too-short": ["[:-1]", "[:-2]"],
      "first-role-only": ["in roles for", "in roles[:1] for"],
    },
    files: {
      "roles.py":
        'GRANTS = {"reader": ["post:read"], "editor": ["draft:*"], "admin": ["user:*"]}\nPARENTS = {"editor": "reader", "admin": "editor"}\n',
    },
  },
  stock: {
    code: `from units import FACTORS

def to_grams(amount, unit):
    if unit not in FACTORS:
        raise ValueError(f"unknown unit {unit}")
    return amount * FACTORS[unit]

class Pantry:
    def __init__(self):
        self.grams = {}

    def add(self, item, amount, unit="g"):
        self.grams[item] = self.grams.get(item, 0) + to_grams(amount, unit)

    def missing(self, recipe):
        """A recipe maps items to (amount, unit). Gives the grams lacking of each item that is short."""
        gaps = {item: to_grams(*need) - self.grams.get(item, 0) for item, need in recipe.items()}
        return {item: gap for item, gap in gaps.items() if gap > 0}

    def cook(self, recipe):
        """Uses the items up, or changes nothing and gives False."""
        if self.missing(recipe):
            return False
        for item, (amount, unit) in recipe.items():
            self.add(item, -amount, unit)
        return True
`,
    bugs: {
      "just-enough-is-short": ["gap > 0", "gap >= 0"],
      "cooks-in-grams": ["-amount, unit)", "-amount)"],
      "unknown-unit-escapes": ["unit not in FACTORS", "not unit"],
    },
    files: { "units.py": 'FACTORS = {"g": 1, "kg": 1000, "oz": 28}\n' },
  },
};
