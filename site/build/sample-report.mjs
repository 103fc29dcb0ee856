// A blocked run of the real command, with no Stryker: the shop's baseline is made to remember better tests.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { SiteError } from "./site-error.mjs";

const COMMAND = ["run", "--output", "report.html"];

function rememberEveryMutantDetected(file) {
  const baseline = JSON.parse(readFileSync(file, "utf8"));
  for (const { assertions } of Object.values(baseline.cases)) {
    const { findings = [], cleared = [], ...entry } = assertions["mutation-score"];
    if (entry.functions)
      for (const items of Object.values(entry.functions)) items[0] = items[0].replace(/ [-!]/g, " +");
    else assertions["mutation-score"] = { ...entry, score: 1, cleared: [...cleared, ...findings] };
  }
  writeFileSync(file, JSON.stringify(baseline));
}

export function sampleReport(root) {
  const shop = mkdtempSync(join(tmpdir(), "replaygate-site-"));
  try {
    cpSync(join(root, "fixtures/shop"), shop, { recursive: true });
    rememberEveryMutantDetected(join(shop, ".m2aitestkit/baselines/unit.json"));
    // With CI's variables, this staged failure would be posted on the real pull request.
    const options = { cwd: shop, env: { PATH: process.env.PATH }, encoding: "utf8" };
    const { status, stderr } = spawnSync(process.execPath, [join(root, "dist/bin.js"), ...COMMAND], options);
    if (status !== 1)
      throw new SiteError(`The sample run should be blocked, but its exit code is ${status}.\n${stderr}`);
    return readFileSync(join(shop, "report.html"));
  } finally {
    rmSync(shop, { recursive: true, force: true });
  }
}

export const sampleReportPage = {
  path: "sample-report.html",
  title: "A sample report",
  description: "The HTML report of a blocked run.",
  tab: "Report",
  body: `<main id="site-main" class="wrap page">
<h1>A sample report</h1>
<p class="lede"><code>replaygate ${COMMAND.join(" ")}</code> wrote this when the site was built. It ran on a copy of
<code>fixtures/shop</code>, whose baseline was edited to say that the tests once detected every mutant.</p>
<p class="actions">
<a class="button primary" href="report.html">Open it full size</a>
<a class="button" href="report.html" download>Download</a>
</p>
<iframe class="sample" src="report.html" title="The sample report"></iframe>
</main>`,
};
