// Conditions and loops.
import type { Level } from "./level.js";

export const LEVEL_1: Level = {
  "leap-year": {
    code: `def is_leap_year(year):
    """Whether a year of the Gregorian calendar has 366 days."""
    if year % 400 == 0:
        return True
    if year % 100 == 0:
        return False
    return year % 4 == 0
`,
    bugs: {
      "every-thousand": ["% 400", "% 1000"],
      "centuries-leap": ["return False", "return True"],
      "every-second": ["% 4 ==", "% 2 =="],
    },
  },
  "letter-grade": {
    code: `def letter_grade(points):
    """A from 90 points, B from 80, C from 70, D from 60, and F below that."""
    for least, letter in ((90, "A"), (80, "B"), (70, "C"), (60, "D")):
        if points >= least:
            return letter
    return "F"
`,
    bugs: {
      "excludes-the-boundary": [">=", ">"],
      "d-starts-late": ["(60,", "(61,"],
      "rounds-up": ["if points", "if round(points)"],
    },
  },
  "run-lengths": {
    code: `def run_lengths(text):
    """Each run of equal characters as (character, length)."""
    runs = []
    for char in text:
        if runs and runs[-1][0] == char:
            runs[-1] = (char, runs[-1][1] + 1)
        else:
            runs.append((char, 1))
    return runs
`,
    bugs: {
      "stops-at-two": ["runs[-1][1] + 1", "2"],
      "compares-with-the-first": ["runs[-1][0]", "runs[0][0]"],
      "ignores-case": ["in text:", "in text.lower():"],
    },
  },
  "first-index": {
    code: `def first_index(items, target):
    """The index of the first target in a sorted list, or -1."""
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] < target:
            low = middle + 1
        else:
            high = middle
    return low if low < len(items) and items[low] == target else -1
`,
    bugs: {
      "reads-past-the-end": ["low < len(items) and ", ""],
      "absent-is-found": [" and items[low] == target", ""],
      "skips-the-first": ["= 0, len", "= 1, len"],
    },
  },
  balanced: {
    code: `def is_balanced(text):
    """Whether (), [] and {} nest properly. Other characters do not matter."""
    closers, stack = {"(": ")", "[": "]", "{": "}"}, []
    for char in text:
        if char in closers:
            stack.append(closers[char])
        elif char in ")]}":
            if not stack or stack.pop() != char:
                return False
    return not stack
`,
    bugs: {
      "allows-unclosed": ["return not stack", "return True"],
      "first-in-first-out": ["pop()", "pop(0)"],
      "stray-closer-crashes": ["not stack or ", ""],
    },
  },
  "to-roman": {
    code: `def to_roman(number):
    """A number from 1 to 399 in Roman numerals."""
    result = ""
    for value, sign in ((100, "C"), (90, "XC"), (50, "L"), (40, "XL"), (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")):
        while number >= value:
            result += sign
            number -= value
    return result
`,
    bugs: {
      "no-forty": ['(40, "XL"), ', ""],
      "each-sign-once": ["while", "if"],
      "ninety-reversed": ['"XC"', '"CX"'],
    },
  },
  "prime-factors": {
    code: `def prime_factors(number):
    """The prime factors in rising order, with repeats. Below 2 there are none."""
    factors, divisor = [], 2
    while number > 1 and divisor * divisor <= number:
        if number % divisor == 0:
            factors.append(divisor)
            number //= divisor
        else:
            divisor += 1
    if number > 1:
        factors.append(number)
    return factors
`,
    bugs: {
      "misses-squares": ["<=", "<"],
      "one-is-prime": ["if number > 1", "if number > 0"],
      "skips-odd-divisors": ["+= 1", "+= 2"],
    },
  },
  "merge-ranges": {
    code: `def merge_ranges(ranges):
    """Merge (start, end) pairs that overlap or touch, and sort them."""
    merged = []
    for start, end in sorted(ranges):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
`,
    bugs: {
      "touching-stay-apart": ["<=", "<"],
      "inner-range-shrinks": ["max(end, merged[-1][1])", "end"],
      "assumes-sorted": ["sorted(ranges)", "ranges"],
    },
  },
  ordinal: {
    code: `def ordinal(number):
    """1st, 2nd, 3rd, 4th, 11th, 21st and so on, for a number that is not negative."""
    if 11 <= number % 100 <= 13:
        return f"{number}th"
    return str(number) + {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
`,
    bugs: {
      "teens-below-100-only": ["number % 100", "number"],
      thirteenrd: ["<= 13", "< 13"],
      "single-digits-only": ["number % 10,", "number,"],
    },
  },
  "best-profit": {
    code: `def best_profit(prices):
    """The most to gain by buying once and selling later, or 0."""
    best, lowest = 0, float("inf")
    for price in prices:
        if price < lowest:
            lowest = price
        elif price - lowest > best:
            best = price - lowest
    return best
`,
    bugs: {
      "sells-before-buying": ['float("inf")', "min(prices, default=0)"],
      "keeps-the-last-gain": ["> best", "> 0"],
      "ignores-the-last-day": ["in prices:", "in prices[:-1]:"],
    },
  },
};
