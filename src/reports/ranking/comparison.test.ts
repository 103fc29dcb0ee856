import assert from "node:assert/strict";
import { test } from "node:test";
import { rankRuns } from "../../core/gate/ranking.js";
import { HOSTILE, reportOf, resultOf } from "../../e2e/support/sample-pages.js";
import { formatHtml } from "../html/html.js";
import { COMPARISON_WRITERS as writers } from "./comparison.js";

/** By variant, how many of its cases fail. With -1, one is unevaluable. */
function resultsOf(failures, size = 10, suite = "s") {
  const statusOf = (failed, at) => (at < failed ? "fail" : failed < 0 && at === 0 ? "unevaluable" : "pass");
  return Object.entries(failures).flatMap(([variant, failed]) =>
    Array.from({ length: size }, (_, at) =>
      resultOf({ suite, variant, case: `${suite}${at}`, status: statusOf(failed, at), cause: "stale" }),
    ),
  );
}

const figures = { calls: 2, cost: 0.0000246, inputTokens: 240_001, outputTokens: 9000, latency: 2500 };
const usageOf = (results, variant) =>
  results.filter((each) => each.variant === variant).map((each) => ({ ...each, ...figures }));

test("the table shows each figure, and a dash for a missing one", () => {
  const results = resultsOf({ big: 0, mid: 1, small: 9, stale: -1 });
  assert.deepEqual(writers.pretty(rankRuns([{ results, usage: usageOf(results, "big") }])).split("\n", 7), [
    "s: big leads, but cannot be told apart from mid (10 cases).",
    "#  Variant   Score    Interval  Vs leader      p    Pass       Cost       Tokens  Latency",
    "1  big      100.0%  72.2–100.0     leader      –  100.0%  0.0000123  120001/4500   1.25 s",
    "2  mid       90.0%   59.5–98.2    unclear  1.000   90.0%          –            –        –",
    "3  small     10.0%    1.7–40.4     behind  0.012   10.0%          –            –        –",
    "–  stale         –           –   no score      –       –          –            –        –",
    "stale has no score, since 1 of 10 cases could not be evaluated (stale): s0",
  ]);
});

for (const [failures, size, expected] of [
  [{ a: 0, b: 9 }, 10, "a is ahead of every other entry (10 cases)."],
  [{ a: 0, b: 9, c: -1 }, 10, "a is ahead of every other entry that has a score (10 cases)."],
  [{ a: 0, b: 2 }, 10, "No entry can be told apart from the leader (10 cases)."],
  [{ a: 0, b: 3 }, 3, "Too few cases (3) to tell any two apart."],
  [{ a: 0, b: -1 }, 10, "No comparison: only one entry has a score."],
  [{ a: -1, b: -1 }, 10, "No comparison: no entry has a score."],
]) {
  test(`every format for people says: ${expected}`, () => {
    const comparison = rankRuns([{ results: resultsOf(failures, size) }]);
    for (const format of ["pretty", "markdown", "html"]) {
      const text = writers[format](comparison);
      assert.ok(text.includes(expected) && !/NaN|Infinity|undefined/.test(text), format);
    }
  });
}

test("one failure in 10,000 is not 100%", () => {
  const comparison = rankRuns([{ results: resultsOf({ a: 1, b: 2 }, 10_000) }]);
  assert.match(writers.pretty(comparison), /1 {2}a +99\.9% +99\.9–99\.9 +leader +– +99\.9%/);
});

test("long and wide names are whole, in 100 columns", () => {
  const names = ["x".repeat(99), "模".repeat(60), "openai/large/low/terse", "模型"];
  const results = resultsOf(Object.fromEntries(names.map((name, at) => [name, at - 1])));
  const text = writers.pretty(rankRuns([{ results, usage: usageOf(results, "模型") }]));
  for (const line of text.split("\n")) assert.ok(line.replace(/[模型]/g, "..").length <= 100, line);
  for (const name of names) assert.ok(text.replace(/\n */g, "").includes(name));
});

test("users' text stays text", () => {
  const comparisonOf = (text) => {
    const results = resultsOf({ [`1${text}`]: 0, [`2${text}`]: -1 }, 10, text);
    const sides = [`a${text}`, `b${text}`].map((ref) => ({ ref, results }));
    return { ...rankRuns(sides), refs: [{ ref: text, commit: "0" }], skipped: [{ suite: text, message: text }] };
  };
  const tags = (text) => writers.html(comparisonOf(text)).match(/<[!/]?[\w-]*/g);
  assert.deepEqual(tags(HOSTILE), tags("harmless"));
  assert.doesNotMatch(writers.pretty(comparisonOf(`${HOSTILE}\n${" ::error::x".repeat(30)}`)), /[^\P{Cc}\n]|^ *::/mu);
  const markdown = writers.markdown(comparisonOf("@team|<b>\\|\n#1"));
  assert.doesNotMatch(markdown.replace(/`[^`]*`/g, ""), /@team|<b>|#1/);
  for (const row of markdown.match(/^\|.*/gm)) assert.equal(row.replace(/\\./g, "").split("|").length, 12);
});

test("a run's page has the same chart, unless it is a shard's or has one variant", () => {
  const results = resultsOf({ a: 0, b: 9 });
  const chartIn = (page) => /<div class="ranking">.*?<\/table>/s.exec(page)?.[0];
  const chart = chartIn(formatHtml(reportOf(results)));
  assert.match(chart, /<line x1="1.79%" x2="40.4\d%".*<circle cx="10.00%"/);
  assert.equal(chartIn(writers.html(rankRuns([{ results }]))), chart);
  assert.equal(chartIn(formatHtml(reportOf(results, { shard: { index: 1, count: 2, run: "r" } }))), undefined);
  assert.equal(chartIn(formatHtml(reportOf(resultsOf({ a: 0 })))), undefined);
});
