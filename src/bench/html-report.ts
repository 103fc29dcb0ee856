// Times the HTML report of 50,000 results: writing it, then opening, filtering and searching it in Chromium.
// It needs `npm ci` in site/.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { largeReport, reportOf, resultOf } from "../e2e/support/sample-pages.js";
import { formatHtml } from "../reports/html/html.js";

const SIZE = 50_000;
const ROUNDS = 5;
const PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))";

const typed = (id: string, value: string): string => `(async () => {
  const [field, start] = [document.getElementById("${id}"), performance.now()];
  field.value = "${value}";
  field.dispatchEvent(new Event("input", { bubbles: true }));
  return (await ${PAINTED}) - start;
})()`;

function time(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const median = (times: number[]): string => `${Math.round(times.toSorted((a, b) => a - b)[ROUNDS >> 1] ?? 0)} ms`;
const repeated = (work: () => unknown): string => median(Array.from({ length: ROUNDS }, () => time(work)));

const { openPage } = await import(new URL("../../site/test/browser.mjs", import.meta.url).href);
const cleanUps: (() => unknown)[] = [];
const folder = mkdtempSync(join(tmpdir(), "replaygate-bench-"));
try {
  const { page } = await openPage({ after: (cleanUp: () => unknown) => cleanUps.push(cleanUp) });
  for (const failEvery of [100, 1]) {
    const report = largeReport(SIZE, failEvery);
    const [file, text] = [join(folder, "report.html"), formatHtml(report)];
    writeFileSync(file, text);
    const times = { open: [] as number[], filter: [] as number[], search: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      await page.goto("about:blank");
      await page.goto(pathToFileURL(file).href);
      times.open.push(await page.evaluate(PAINTED));
      times.filter.push(await page.evaluate(typed("by-status", "fail")));
      times.search.push(await page.evaluate(typed("q", "total4 maximum")));
    }
    const figures = Object.entries(times).map(([name, each]) => `${name} ${median(each)}`);
    const size = `${(Buffer.byteLength(text) / 1e6).toFixed(1)} MB`;
    const write = repeated(() => formatHtml(report));
    console.log(`${SIZE / failEvery} of ${SIZE} regressed: ${size}, write ${write}, ${figures.join(", ")}`);
  }
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
  rmSync(folder, { recursive: true, force: true });
}

const lines = (word: string): string => Array.from({ length: 100_000 }, (_, n) => `${word} line ${n}`).join("\n");
const outputs = [{ suite: "s", case: "c", before: lines("old"), after: lines("new") }];
const report = reportOf([resultOf({ status: "fail" })], { attachments: { outputs } });
console.log(`two outputs of 100000 lines with none in common: write ${repeated(() => formatHtml(report))}`);
