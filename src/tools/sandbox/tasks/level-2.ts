// Errors, coercion and edge values.
import type { Level } from "./level.js";

export const LEVEL_2: Level = {
  "parse-bool": {
    code: `def parse_bool(value):
    """A bool as it is, or true/yes/1 and false/no/0 in any case, with spaces around. Else ValueError."""
    if isinstance(value, bool):
        return value
    word = str(value).strip().lower()
    if word in ("true", "yes", "1"):
        return True
    if word in ("false", "no", "0"):
        return False
    raise ValueError(f"not a boolean: {value!r}")
`,
    bugs: {
      "keeps-spaces": [".strip()", ""],
      "any-integer": ["value, bool)", "value, int)"],
      "empty-is-false": ['"no", "0")', '"no", "0", "")'],
    },
  },
  median: {
    code: `def median(numbers):
    """The median, ignoring None. ValueError if no number is left. The input is not changed."""
    values = sorted(n for n in numbers if n is not None)
    if not values:
        raise ValueError("no numbers")
    middle = len(values) // 2
    if len(values) % 2:
        return values[middle]
    return (values[middle - 1] + values[middle]) / 2
`,
    bugs: {
      "drops-zero": ["n is not None", "n"],
      floors: ["]) / 2", "]) // 2"],
      "only-none-crashes": ["not values", "not numbers"],
    },
  },
  "parse-port": {
    code: `def parse_port(value, default=80):
    """A port from 1 to 65535, from an int or text. None and "" give the default. TypeError for other types."""
    if value is None or value == "":
        return default
    if isinstance(value, bool) or not isinstance(value, (int, str)):
        raise TypeError("a port is an int or text")
    port = int(value)
    if not 1 <= port <= 65535:
        raise ValueError("out of range")
    return port
`,
    bugs: {
      "zero-gives-the-default": ['value is None or value == ""', "not value"],
      "takes-booleans": ["isinstance(value, bool) or ", ""],
      "excludes-the-top": ["<= 65535", "< 65535"],
    },
  },
  chunks: {
    code: `def chunks(items, size):
    """Split any iterable into lists of size items. The last may be shorter. ValueError if size is below 1."""
    if size < 1:
        raise ValueError("size must be positive")
    items = list(items)
    return [items[at:at + size] for at in range(0, len(items), size)]
`,
    bugs: {
      "drops-the-rest": ["len(items),", "len(items) - size + 1,"],
      "negative-size": ["size < 1", "size == 0"],
      "lists-only": ["list(items)", "items"],
    },
  },
  "parse-duration": {
    code: `import re

def parse_duration(text):
    """Seconds from text like "1h30m" or "45s". Units come once, in the order h, m, s. Else ValueError."""
    match = re.fullmatch(r"(?:(\\d+)h)?(?:(\\d+)m)?(?:(\\d+)s)?", text.strip())
    if not match or not any(match.groups()):
        raise ValueError(f"not a duration: {text!r}")
    hours, minutes, seconds = (int(part or 0) for part in match.groups())
    return hours * 3600 + minutes * 60 + seconds
`,
    bugs: {
      "ignores-the-tail": ["fullmatch", "match"],
      "empty-is-zero": [" or not any(match.groups())", ""],
      "keeps-spaces": ["text.strip()", "text"],
    },
  },
  dig: {
    code: `def dig(data, path, default=None):
    """The value at a dotted path through dicts and lists, like "a.0.b", or the default if there is none."""
    for key in path.split("."):
        try:
            data = data[int(key)] if isinstance(data, list) else data[key]
        except (KeyError, IndexError, TypeError, ValueError):
            return default
    return data
`,
    bugs: {
      "falsy-gives-the-default": ["return data", "return data or default"],
      "index-escapes": ["IndexError, ", ""],
      "leaf-escapes": ["TypeError, ", ""],
    },
  },
  "to-cents": {
    code: `from decimal import ROUND_HALF_UP, Decimal, InvalidOperation

def to_cents(amount):
    """Whole cents from a number or text like "$1,234.50". Halves round away from zero. Else ValueError."""
    try:
        value = Decimal(str(amount).replace("$", "").replace(",", ""))
    except InvalidOperation:
        raise ValueError(f"not an amount: {amount!r}") from None
    if not value.is_finite():
        raise ValueError("not finite")
    return int((value * 100).quantize(1, ROUND_HALF_UP))
`,
    bugs: {
      "halves-to-even": ["(1, ROUND_HALF_UP)", "(1)"],
      "one-comma-only": ['(",", "")', '(",", "", 1)'],
      "infinity-escapes": ["not value.is_finite()", "value.is_nan()"],
    },
  },
  "compare-versions": {
    code: `def compare_versions(a, b):
    """-1, 0 or 1 for dotted versions. A missing part is 0. ValueError unless each part is digits."""
    keys = []
    for version in (a, b):
        parts = version.split(".")
        if not all(part.isdigit() for part in parts):
            raise ValueError(f"not a version: {version!r}")
        key = [int(part) for part in parts]
        while key and key[-1] == 0:
            key.pop()
        keys.append(key)
    return (keys[0] > keys[1]) - (keys[0] < keys[1])
`,
    bugs: {
      "one-zero-only": ["while key", "if key"],
      "takes-signs": ["all(", "any("],
      "three-parts-only": ["for part in parts]", "for part in parts[:3]]"],
    },
  },
  truncate: {
    code: `def truncate(text, width, tail="..."):
    """Cut text so that with the tail it has width characters at most. None is "". ValueError if the tail cannot fit."""
    if width < len(tail):
        raise ValueError("width is too small")
    text = "" if text is None else str(text)
    if len(text) <= width:
        return text
    return text[:width - len(tail)] + tail
`,
    bugs: {
      "cuts-an-exact-fit": ["<= width", "< width"],
      "assumes-three": ["width - len(tail)", "width - 3"],
      "zero-is-empty": ["text is None", "not text"],
    },
  },
  "weighted-mean": {
    code: `def weighted_mean(values, weights=None):
    """Equal weights by default. ValueError for other lengths, a negative weight, or weights that sum to 0."""
    if weights is None:
        weights = [1] * len(values)
    if len(weights) != len(values):
        raise ValueError("lengths differ")
    if any(weight < 0 for weight in weights) or sum(weights) == 0:
        raise ValueError("bad weights")
    return sum(float(v) * w for v, w in zip(values, weights)) / sum(weights)
`,
    bugs: {
      "extra-weights": ["!= len", "< len"],
      "refuses-a-zero-weight": ["weight < 0", "weight <= 0"],
      "empty-divides-by-zero": [" or sum(weights) == 0", ""],
    },
  },
};
