// Pure functions with no branch.
import type { Level } from "./level.js";

export const LEVEL_0: Level = {
  "celsius-to-fahrenheit": {
    code: `def celsius_to_fahrenheit(celsius):
    """Convert a temperature, rounded to one decimal."""
    return round(celsius * 9 / 5 + 32, 1)
`,
    bugs: {
      floors: ["9 / 5", "9 // 5"],
      "drops-the-sign": ["(celsius *", "(abs(celsius) *"],
      "two-decimals": ["32, 1)", "32, 2)"],
    },
  },
  clamp: {
    code: `def clamp(value, low, high):
    """Limit value to the range from low to high, both included."""
    return max(low, min(value, high))
`,
    bugs: {
      "no-upper-limit": ["min(value, high)", "value"],
      "lower-limit-zero": ["max(low,", "max(0,"],
      "excludes-high": ["value, high))", "value, high - 1))"],
    },
  },
  initials: {
    code: `def initials(name):
    """The first letter of each word in upper case, each followed by a dot."""
    return "".join(word[0].upper() + "." for word in name.split())
`,
    bugs: {
      "keeps-case": [".upper()", ""],
      "single-spaces-only": ["split()", 'split(" ")'],
      "two-words-only": ["split()", "split()[:2]"],
    },
  },
  "digit-sum": {
    code: `def digit_sum(number):
    """The sum of the decimal digits of an integer, ignoring its sign."""
    return sum(int(digit) for digit in str(abs(number)))
`,
    bugs: {
      "no-negatives": ["abs(number)", "number"],
      "repeats-once": ["str(abs(number))", "set(str(abs(number)))"],
      "wraps-at-ten": ["number)))", "number))) % 10"],
    },
  },
  "ceil-div": {
    code: `def ceil_div(a, b):
    """Divide two integers and round up, exactly for any size."""
    return -(-a // b)
`,
    bugs: {
      "always-adds-one": ["-(-a // b)", "a // b + 1"],
      "loses-precision": ["-(-a // b)", "-int(-a / b // 1)"],
      "positive-divisors-only": ["-(-a // b)", "(a + b - 1) // b"],
    },
  },
  "is-anagram": {
    code: `def is_anagram(a, b):
    """Whether two texts have the same characters equally often, ignoring case and spaces."""
    letters = lambda text: sorted(text.lower().replace(" ", ""))
    return letters(a) == letters(b)
`,
    bugs: {
      "ignores-counts": ["sorted(", "set("],
      "minds-case": [".lower()", ""],
      "minds-spaces": ['.replace(" ", "")', ""],
    },
  },
  manhattan: {
    code: `def manhattan(p, q):
    """The distance between two points along the axes, in any number of dimensions."""
    return sum(abs(a - b) for a, b in zip(p, q))
`,
    bugs: {
      signed: ["abs(a - b)", "b - a"],
      "two-dimensions-only": ["zip(p, q)", "zip(p[:2], q)"],
      "longest-axis": ["sum(", "max("],
    },
  },
  mask: {
    code: `def mask(text):
    """Replace all but the last four characters with asterisks."""
    return "*" * (len(text) - 4) + text[-4:]
`,
    bugs: {
      "shows-three": ["text[-4:]", "text[-3:]"],
      "pads-short-text": ["(len(text) - 4)", "abs(len(text) - 4)"],
      "shows-the-start": ["text[-4:]", "text[:4]"],
    },
  },
  "clock-time": {
    code: `def clock_time(seconds):
    """A duration in whole seconds as H:MM:SS. Hours do not wrap."""
    return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
`,
    bugs: {
      "minutes-overflow": ["// 60 % 60", "// 60"],
      "hours-wrap": ["// 3600", "// 3600 % 24"],
      "seconds-unpadded": ["{seconds % 60:02}", "{seconds % 60}"],
    },
  },
  unique: {
    code: `def unique(items):
    """The items without repeats, in the order of their first appearance."""
    return list(dict.fromkeys(items))
`,
    bugs: {
      sorts: ["list(", "sorted("],
      "keeps-the-last": ["fromkeys(items))", "fromkeys(items[::-1]))[::-1]"],
      "drops-falsy": ["fromkeys(items)", "fromkeys(filter(None, items))"],
    },
  },
};
