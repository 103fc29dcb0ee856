import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { HOSTILE, largeReport, reportFullOf, reportOf, resultOf } from "../../e2e/support/sample-pages.js";
import { formatHtml } from "./html.js";
import { render } from "./markup.js";

/** What a reader sees above the results with scripts off. */
const topOf = (report) =>
  /<main>(.*)<section id="results"/s
    .exec(formatHtml(report))[1]
    .replace(/<[^>]*>/g, " ")
    .replace(/ +/g, " ");

test("the page has every file of page/, without its comments", () => {
  const folder = new URL("../../../src/reports/html/page/", import.meta.url);
  const squeezed = (text) => text.replace(/[\s;]/g, "");
  const page = squeezed(formatHtml(reportOf([resultOf({})])));
  const files = readdirSync(folder).filter((file) => /\.(?:css|js)$/.test(file));
  assert.ok(files.includes("script.js"));
  for (const file of files) {
    const code = readFileSync(new URL(file, folder), "utf8").replace(/\/\*.*?\*\/|^ *\/\/.*/gm, "");
    assert.ok(page.includes(squeezed(code)), file);
  }
});

test("the policy allows the page's own script and styles, and no address", () => {
  const page = formatHtml(reportOf([resultOf({})]));
  const hash = (pattern) => createHash("sha256").update(pattern.exec(page)[1]).digest("base64");
  const [script, style] = [hash(/<script type="module">(.*?)<\/script>/s), hash(/<style>(.*?)<\/style>/s)];
  assert.ok(page.includes(`"default-src 'none'; script-src 'sha256-${script}'; style-src 'sha256-${style}';`));
  assert.doesNotMatch(page, /https?:| style=/);
});

for (const [given, expected] of [
  ['<a href="x">&amp;', "&lt;a href=&quot;x&quot;&gt;&amp;amp;"],
  ["\0\u001b\r\u0085", "⟨U+0000⟩⟨U+001B⟩⟨U+000D⟩⟨U+0085⟩"],
  ["\u202e\u2066\u200f\u2028", "⟨U+202E⟩⟨U+2066⟩⟨U+200F⟩⟨U+2028⟩"],
  ["\udc00\ud800", "⟨U+DC00⟩⟨U+D800⟩"],
  ["\t\n👩‍💻 שלום", "\t\n👩‍💻 שלום"],
  [{ markup: "<b>" }, "{&quot;markup&quot;:&quot;&lt;b&gt;&quot;}"],
  [0, "0"],
]) {
  test(`text is written as ${JSON.stringify(expected)}`, () => assert.equal(render(given), expected));
}

test("users' text adds no tag, wherever it stands", () => {
  const tags = (text) => formatHtml(reportFullOf(text), { selection: text }).match(/<[!/]?[\w-]*/g);
  assert.deepEqual(tags(HOSTILE), tags("harmless"));
  assert.doesNotMatch(formatHtml(reportFullOf(HOSTILE)), /[^\P{Cc}\n]|[\p{Cs}\u202e]/u);
});

test("a report gives the same bytes after it was saved", () => {
  const report = reportFullOf(HOSTILE);
  assert.equal(formatHtml(JSON.parse(JSON.stringify(report))), formatHtml(report));
});

const weakening = {
  suite: "s",
  case: "c",
  assertion: "old",
  kind: "rule",
  change: "removed",
  from: "pass",
  message: "",
  findings: [],
};
const since = (weakenings, policy = {}) => reportOf([resultOf({})], { base: { ref: "main", weakenings }, policy });

for (const [name, report, expected] of [
  ["no result", reportOf([]), /0 unevaluable exit code 0/],
  ["a pass", reportOf([resultOf({})]), /PASSED.*100% of 1 assertion passed.*No change needs attention/s],
  ["1 failure in 10,000", largeReport(10_000, 10_000), /BLOCKED: 1 regression.*99\.9% of 10,000.*total9999 is above/s],
  [
    "more changes than get a card",
    largeReport(300, 1),
    /100 more, as text.*case-00029 · check-9 · regressed: pass → fail · field total299/s,
  ],
  [
    "a stale recording",
    reportOf([resultOf({ status: "unevaluable", cause: "stale", message: "a.js changed" })]),
    /NO VERDICT.*unevaluable \(stale\) a.js changed/s,
  ],
  [
    "an advisory regression",
    reportOf([resultOf({ status: "fail", advisory: true, reason: "curt" })]),
    /Advisory.*Judge curt/s,
  ],
  ["a waiver", reportOf([resultOf({ status: "fail", waived: "generated" })]), /waived: generated/],
  ["a clean base", since([]), /Nothing was accepted, loosened or removed since main/],
  [
    "a weakening's reason",
    since([{ ...weakening, reason: "retired" }]),
    /since main “retired” 1 removed.*Changes.*pass → gone reason: retired/s,
  ],
  [
    "a forbidden weakening",
    since([weakening], { forbidWeakening: true }),
    /BLOCKED.*No reason given.*Changes that block/s,
  ],
]) {
  test(`the page itself shows ${name}`, () => assert.match(topOf(report), expected));
}

test("what blocks has a total of its own, before the totals by status", () => {
  const report = reportOf([resultOf({ status: "fail" }), resultOf({ case: "d", status: "fail", advisory: true })]);
  assert.match(formatHtml(report), /class="totals"><a [^>]*data-filter="section=blocking"/);
  assert.match(topOf(report), /1 blocking . 0 pass . 2 fail/);
});

test("a cause that many cases share is given once", () => {
  const stale = { status: "unevaluable", cause: "stale", message: "prompt.txt changed" };
  const results = Array.from({ length: 33 }, (_, at) => resultOf({ ...stale, case: `c${at}` }));
  assert.deepEqual(topOf(reportOf(results)).match(/(?:33 cases: )?prompt\.txt/g), ["33 cases: prompt.txt"]);
});
