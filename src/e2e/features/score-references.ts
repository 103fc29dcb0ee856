// For each built-in task, a test that passes on its code and fails on each of its bugs.
const BODIES = {
  "celsius-to-fahrenheit": `assert celsius_to_fahrenheit(-40) == -40
assert celsius_to_fahrenheit(36.6) == 97.9`,
  clamp: `assert clamp(9, 1, 5) == 5
assert clamp(-9, -3, 5) == -3`,
  initials: `assert initials("ada  king lovelace") == "A.K.L."`,
  "digit-sum": `assert digit_sum(-991) == 19`,
  "ceil-div": `assert ceil_div(6, -3) == -2
assert ceil_div(10 ** 20 + 1, 1) == 10 ** 20 + 1`,
  "is-anagram": `assert is_anagram("Dormitory", "dirty room")
assert not is_anagram("aab", "abb")`,
  manhattan: `assert manhattan((1, 5, 0), (4, 1, 2)) == 9`,
  mask: `assert mask("abcdef") == "**cdef"
assert mask("ab") == "ab"`,
  "clock-time": `assert clock_time(90061) == "25:01:01"`,
  unique: `assert unique([3, 0, 1, 3]) == [3, 0, 1]`,
  "leap-year": `assert [is_leap_year(y) for y in (2400, 1900, 2022, 2024)] == [True, False, False, True]`,
  "letter-grade": `assert [letter_grade(p) for p in (90, 89.9, 60, 0)] == ["A", "B", "D", "F"]`,
  "run-lengths": `assert run_lengths("aaaBBa") == [("a", 3), ("B", 2), ("a", 1)]`,
  "first-index": `assert [first_index([1, 1, 3], n) for n in (1, 2, 3, 4)] == [0, -1, 2, -1]`,
  balanced: `assert [is_balanced(t) for t in ("a([{}])", "(", ")", "(]")] == [True, False, False, False]`,
  "to-roman": `assert [to_roman(n) for n in (44, 399)] == ["XLIV", "CCCXCIX"]`,
  "prime-factors": `assert [prime_factors(n) for n in (1, 18, 49)] == [[], [2, 3, 3], [7, 7]]`,
  "merge-ranges": `assert merge_ranges([(8, 9), (1, 5), (2, 3), (5, 6)]) == [(1, 6), (8, 9)]`,
  ordinal: `assert [ordinal(n) for n in (22, 113, 0)] == ["22nd", "113th", "0th"]`,
  "best-profit": `assert [best_profit(p) for p in ([9, 2, 7, 3], [1, 2], [])] == [5, 1, 0]`,
  "parse-bool": `assert [parse_bool(v) for v in (True, " Yes", 0)] == [True, True, False]
for bad in (2, ""): raises(ValueError, parse_bool, bad)`,
  median: `assert [median([3, None, 0]), median([5, 1, 2])] == [1.5, 2]
raises(ValueError, median, [None])`,
  "parse-port": `assert [parse_port(None), parse_port("65535")] == [80, 65535]
raises(ValueError, parse_port, 0); raises(TypeError, parse_port, True)`,
  chunks: `assert chunks("abc", 2) == [["a", "b"], ["c"]]
raises(ValueError, chunks, [1], -1)`,
  "parse-duration": `assert parse_duration(" 1h2m3s") == 3723
for bad in ("", "5s1h"): raises(ValueError, parse_duration, bad)`,
  dig: `assert [dig({"a": [0]}, p, 7) for p in ("a.0", "a.1", "a.0.b")] == [0, 7, 7]`,
  "to-cents": `assert to_cents("$1,000,000.005") == 100000001
for bad in ("inf", None): raises(ValueError, to_cents, bad)`,
  "compare-versions": `assert [compare_versions("1.0.0", "1"), compare_versions("1.2.3.4", "1.2.3.10")] == [0, -1]
raises(ValueError, compare_versions, "1.-2", "1")`,
  truncate: `assert [truncate("abcd", 4), truncate("abcde", 4, "~"), truncate(0, 3)] == ["abcd", "abc~", "0"]
raises(ValueError, truncate, "a", 2)`,
  "weighted-mean": `assert weighted_mean([1, "4", 9], [2, 1, 0]) == 2
raises(ValueError, weighted_mean, []); raises(ValueError, weighted_mean, [1], [1, 1])`,
  checkout: `assert [total([(100, 10)]), total([(5000, 1)], 1), total([(5, 1)], 9)] == [1399, 5498, 0]`,
  calculator: `assert [calculate("10 - 2 - 3"), calculate("1 + 6 / 2 * 3")] == [5, 10]`,
  "lru-cache": `c = LruCache(2); c.put("a", 1); c.put("b", 2); c.get("a"); c.put("c", 3)
assert [c.get(k) for k in "abc"] == [1, None, 3]
raises(ValueError, LruCache, 0)`,
  "build-order": `assert build_order({"b": ["a"], "c": []}) == ["a", "b", "c"]
raises(ValueError, build_order, {"a": ["a", "x"]})`,
  ledger: `a, b = Account(5, 5), Account(); transfer(a, b, 10); raises(Overdrawn, transfer, a, b, 1)
assert (a.balance, b.balance) == (-5, 10)
raises(ValueError, b.deposit, 0)`,
  "word-ranks": `assert top_words("The z the z it's b", 3, ["THE"]) == ["z", "b", "it's"]`,
  workdays: `from datetime import date
assert add_workdays(date(2024, 1, 8), -1, [date(2024, 1, 5)]) == date(2024, 1, 4)
assert workdays_between(date(2024, 1, 1), date(2024, 1, 8)) == 5`,
  matrices: `assert [multiply([[1, 2]], [[3], [4]]), power([[2]], 0)] == [[[11]], [[1]]]
raises(ValueError, shape, [[1], [1, 2]])`,
  permissions: `assert [may(["admin"], "post:read"), may(["admin"], "users:x"), may(["reader", "editor"], "draft:x")] == [True, False, True]`,
  stock: `p = Pantry(); p.add("rice", 1000)
assert [p.cook({"rice": (1, "kg")}), p.missing({"rice": (1, "oz")})] == [True, {"rice": 28}]
raises(ValueError, to_grams, 1, "cup")`,
  "load-settings": `f = tmp_path / "s.json"; f.write_text('{"host": "a"}'); load_settings(f); monkeypatch.setenv("APP_PORT", "1")
assert load_settings("/absent/s.json") == {"host": "localhost", "port": 1}
f.write_text("{"); raises(ValueError, load_settings, f)`,
  retry: `with patch("solution.time.sleep") as sleep: raises(ConnectionError, retry, Mock(side_effect=ConnectionError), 4)
assert [c.args[0] for c in sleep.call_args_list] == [1, 2, 4]
raises(KeyError, retry, Mock(side_effect=[KeyError, 1]), 2, 0)`,
  "fetch-user": `get = MagicMock(); get.return_value.__enter__.return_value.read.return_value = b"{}"; monkeypatch.setattr("solution.urlopen", get)
assert fetch_user("base/", "a/b") == {}
get.assert_called_once_with("base/users/a%2Fb", timeout=5)
get.side_effect = HTTPError("", 500, "", {}, None); raises(HTTPError, fetch_user, "base", "a")`,
  paginate: `pages = lambda: Mock(**{"page.side_effect": [{"items": [1, 2], "next": 0}, {"items": [3, 4], "next": None}]})
assert all_items(pages(), 3) == [1, 2, 3]
c = pages(); all_items(c, 2); c.page.assert_called_once_with(None)`,
  "rate-limiter": `r = RateLimiter(1, 10)
with patch("time.monotonic", side_effect=[0, 5, 5, 10]): assert [r.allow(k) for k in "aaba"] == [True, False, True, True]`,
  "sales-report": `a, b = tmp_path / "a", tmp_path / "b"; a.write_text("region,amount\\nx,2\\ny,3\\nx ,2\\nz,\\n"); b.write_text("old"); write_report(a, b)
assert b.read_text() == "x: 4\\ny: 3\\n"`,
  "order-service": `m = Mock(); s = OrderService(m, m, m); m.send.side_effect = OSError
assert s.place("u", "i", 5) is m.charge.return_value
m.charge.side_effect = KeyError; raises(KeyError, s.place, "u", "i", 5); m.release.assert_called_once_with("i")
m.reserve.return_value = False; assert s.place("u", "i", 5) is None`,
  "rotate-logs": `f = tmp_path / "log"
for text in ("aa", "bb", "cc"): f.write_text(text); assert [rotate(f, 2), rotate(f, 1)] == [False, True]
assert sorted(p.read_text() for p in tmp_path.iterdir()) == ["", "bb", "cc"]`,
  "git-status": `run = Mock(return_value=Mock(returncode=0, stdout="R  a -> z\\n M b\\n?? c\\n", stderr="")); monkeypatch.setattr("subprocess.run", run)
assert (changed_files("here"), run.call_args.kwargs.get("cwd")) == (["b", "z"], "here")
run.return_value.returncode = -9; raises(RuntimeError, changed_files, "here")`,
  "cached-rates": `import asyncio
clock = Mock(return_value=0); c = RateCache(AsyncMock(side_effect=[1, 2, ConnectionError]), clock)
for clock.return_value, name, rate in ((0, "eur", 1), (1, "EUR", 1), (60, "EUR", 2), (200, "EUR", 2)): assert asyncio.run(c.rate(name)) == rate`,
};

export const referenceTests = (id) => `from unittest.mock import AsyncMock, MagicMock, Mock, patch
from pytest import raises
from solution import *

def test_it(tmp_path, monkeypatch):
${BODIES[id].replace(/^/gm, "    ")}
`;
