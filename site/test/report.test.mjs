// The HTML report in Chromium, opened from a file. It needs dist/ and .build/, which `npm test` at the root makes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { HOSTILE, largeReport, reportFullOf, reportOf, resultOf } from "../../.build/e2e/support/sample-pages.js";
import { formatHtml } from "../../.build/reports/html/html.js";
import { withoutProviders } from "../../.ci/environment.mjs";
import { openPage } from "./browser.mjs";

const inRepo = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "replaygate-report-"));
after(() => rmSync(folder, { recursive: true, force: true }));

let files = 0;
function saved(report) {
  const file = join(folder, `${files++}.html`);
  writeFileSync(file, formatHtml(report));
  return file;
}

async function open(t, file, options) {
  const { page, problems } = await openPage(t, options);
  page.setDefaultTimeout(10_000);
  await page.goto(pathToFileURL(file).href);
  const shown = () => page.textContent("#shown");
  return { page, problems, shown, texts: (selector) => page.locator(selector).allTextContents() };
}

const mutant = { id: "m", file: "src/shipping.js", line: 7, message: "survived", diff: ["- a >= b", "+ a > b"] };
const pair = { suite: "unit", case: mutant.file };
const bill = { suite: "bills", case: "hosting" };
const blocked = saved(
  reportOf(
    [
      resultOf({ ...bill, status: "fail", message: "total is wrong" }),
      resultOf({ ...pair, assertion: "mutation-score", status: "fail", findings: [mutant] }),
    ],
    {
      attachments: {
        sources: [
          {
            ...pair,
            file: mutant.file,
            text: readFileSync(inRepo("fixtures/shop/src/shipping.js"), "utf8"),
            uncovered: [8],
          },
        ],
        outputs: [
          { ...bill, before: `{\n"total": 58,\n${"x".repeat(300)}}`, after: `{\n"total": 54,\n${"x".repeat(300)}}` },
        ],
      },
    },
  ),
);

test("the built command's report filters and searches, and keeps both in the hash", async (t) => {
  const file = join(folder, "shop.html");
  const options = { stdio: "pipe", env: withoutProviders(process.env) };
  execFileSync(process.execPath, [inRepo("dist/bin.js"), "run", inRepo("fixtures/shop"), "--output", file], options);
  const { page, problems, shown, texts } = await open(t, file);
  assert.match(await page.textContent("h1"), /PASSED/);
  await page.click('.totals [data-filter="status=fail"]');
  assert.equal(await shown(), "3 results");
  await page.selectOption("#by-kind", "exact");
  assert.deepEqual(await texts("#list"), ["No result matches."]);
  await page.selectOption("#by-kind", "semantic");
  await page.fill("#q", "MONEY explanations");
  await page.click("nav a");
  assert.equal(new URL(page.url()).hash, "#q=MONEY+explanations&status=fail&kind=semantic");
  await page.reload();
  assert.deepEqual(await texts("#list .head code"), ["judge(readability)"]);
  assert.match(await page.textContent("#list blockquote"), /do not provide clear explanations/);
  await page.goto(`${pathToFileURL(file)}#status=fail&kind=nonsense&page=99`);
  await page.locator("#shown", { hasText: "3 results" }).waitFor();
  assert.deepEqual(problems, []);
});

test("the keyboard alone reaches the source and the filters, and the focus shows", async (t) => {
  const { page, problems, shown, texts } = await open(t, blocked);
  const focused = () =>
    page.evaluate(() => [document.activeElement.textContent, getComputedStyle(document.activeElement).outlineStyle]);
  for (let presses = 0; (await focused())[0] !== "src/shipping.js:7"; presses++) {
    assert.ok(presses < 20, "Tab reaches the mutant");
    await page.keyboard.press("Tab");
    assert.equal((await focused())[1], "solid");
  }
  await page.keyboard.press("Enter");
  assert.match((await focused())[0], /^ {2}if \(subtotal >= FREE_FROM\).*Mutant new survived- a >= b/);
  assert.match((await texts(".cold")).join(), /^not run {2}return \(grams[^,]*$/);
  for (const key of ["/", "Tab", "Tab", "Tab", "Tab", "ArrowDown"]) await page.keyboard.press(key);
  assert.deepEqual(await texts("#list h3"), ["bills › hosting"]);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await shown(), "2 results");
  await page.locator("#sources summary").press("Enter");
  await page.locator("#sources .cold").waitFor();
  assert.deepEqual(problems, []);
});

test("outputs stand side by side, and one above the other on a phone, in light and dark", async (t) => {
  const { page, problems, texts } = await open(t, blocked, { colorScheme: "light" });
  const boxes = () => Promise.all(["del", "ins"].map((tag) => page.locator(`.outputs ${tag}`).boundingBox()));
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.deepEqual(await texts(".outputs mark"), ["58", "54"]);
  const [[left, right], light] = [await boxes(), await background()];
  assert.ok(left.y === right.y && left.x < right.x);
  await page.setViewportSize({ width: 320, height: 640 });
  await page.emulateMedia({ colorScheme: "dark" });
  const [upper, lower] = await boxes();
  assert.ok(upper.x === lower.x && upper.y < lower.y);
  assert.notEqual(await background(), light);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.deepEqual(problems, []);
});

test("with scripts off the verdict and the changes can be read, and no dead filter shows", async (t) => {
  const { page } = await open(t, blocked, { javaScriptEnabled: false });
  assert.match(await page.innerText("main"), /BLOCKED: 2 regressions.*total is wrong.*"total": 54.*a > b/s);
  assert.equal(await page.isVisible("form"), false);
});

test("hostile text stays text, and can be searched and filtered by", async (t) => {
  const { page, problems, shown, texts } = await open(t, saved(reportFullOf(HOSTILE)));
  const visible = HOSTILE.replace("\0\u001b\u202e\ud800", "⟨U+0000⟩⟨U+001B⟩⟨U+202E⟩⟨U+D800⟩");
  await page.selectOption("#by-suite", { index: 1 });
  await page.fill("#q", '</script><!-- "><img &amp;$&');
  await page.reload();
  assert.equal(await page.inputValue("#by-suite"), visible);
  assert.equal(await shown(), "3 results");
  await page.locator("#list [data-line]").first().click();
  assert.deepEqual(await texts("#list h3 bdi"), [visible, visible]);
  assert.ok((await page.textContent("#list .source li")).startsWith(`not run${visible}`));
  assert.deepEqual(await page.evaluate(() => [window.ran, document.images.length]), [undefined, 0]);
  assert.deepEqual(problems, []);
});

test("50,000 results are drawn a page at a time, and the last can be found", async (t) => {
  const { page, problems, shown, texts } = await open(t, saved(largeReport(50_000, 100)));
  assert.equal(await shown(), "1–100 of 50,000 results");
  assert.ok((await page.evaluate(() => document.querySelectorAll("*").length)) < 3000);
  await page.click('#foot [data-step="1"]');
  assert.deepEqual([await shown(), new URL(page.url()).hash], ["101–200 of 50,000 results", "#page=2"]);
  await page.selectOption("#by-suite", "suite-4");
  assert.equal(await shown(), "1–100 of 10,000 results");
  await page.fill("#q", "total49999");
  assert.deepEqual(await texts("#list h3"), ["suite-4 › case-04999"]);
  assert.deepEqual(problems, []);
});

test("variants are plotted on one axis with scripts off, also on a phone in the dark", async (t) => {
  const results = [0.9, 0.5].map((score) => resultOf({ variant: `${"long-".repeat(15)}${score}`, score }));
  const { page, problems, texts } = await open(t, saved(reportOf(results)), { javaScriptEnabled: false });
  const middle = async (locator) => locator.boundingBox().then(({ x, width }) => x + width / 2);
  assert.deepEqual(await texts('.ranking [data-title="Score"]'), ["90.0%", "50.0%"]);
  for (const [width, colorScheme] of [
    [1200, "light"],
    [320, "dark"],
  ]) {
    await page.setViewportSize({ width, height: 640 });
    await page.emulateMedia({ colorScheme });
    const [from, to] = await Promise.all([0, -1].map((at) => middle(page.locator(".ranking text").nth(at))));
    const dot = await middle(page.locator(".ranking circle").first());
    assert.ok(Math.abs((dot - from) / (to - from) - 0.9) < 0.01 && to - from > 150 && to < width);
  }
  assert.deepEqual(problems, []);
});
