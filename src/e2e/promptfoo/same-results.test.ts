// A suite that was brought from promptfoo gives promptfoo's own results.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { RENDERING, VERDICTS, WORDING } from "./tables.js";

const theirs = JSON.parse(readFileSync(join(REPO, "src/e2e/promptfoo/promptfoo-results.json"), "utf8"));
const { assertOutput } = await import(pathToFileURL(join(REPO, "dist/index.node.js")).href);

/** Brings a configuration, and gives each of its cases with its suite, in the order of promptfoo's tests. */
async function casesOf(t, files) {
  const p = project(t, files);
  assert.doesNotMatch((await p.expect(0, `init --from ${Object.keys(files)[0]}`)).stdout, /Not brought/);
  const suites = [(await import(pathToFileURL(p.path("promptfoo.suite.mjs")).href)).default].flat();
  const cases = suites.flatMap((suite) => suite.cases.map((each) => ({ ...each, suite })));
  return cases.sort((a, b) => a.id.localeCompare(b.id, "en", { numeric: true }));
}

async function statusesOf({ suite, input, assertions = [], output: stored }, variant) {
  const output = stored ?? suite.parse(await suite.run(input, { variant, report() {} }));
  const all = [...(suite.assertions ?? []), ...assertions];
  const failed = await assertOutput(output, all, { input }).then(
    () => undefined,
    (error) => error.results,
  );
  return { output, statuses: all.map((_, at) => failed?.[at].status ?? "pass") };
}

async function compareVerdicts(t, table, digits) {
  // All tests but the last have the same assertions, so bringing two of them is enough.
  const tests = [table.tests[0], table.tests.at(-1)];
  const [usual, last] = await casesOf(t, { "promptfooconfig.json": { ...table, tests } });
  const differences = [];
  for (const [row, given] of table.tests.entries()) {
    const { output, statuses } = await statusesOf({
      ...(given === tests[1] ? last : usual),
      output: given.providerOutput ?? "",
    });
    assert.equal(statuses.length, digits[row].length);
    for (const [at, status] of statuses.entries()) {
      if (status !== ["fail", "pass"][digits[row][at]])
        differences.push(`${status}: ${JSON.stringify([output, table.tests[row].assert[at]])}`);
    }
  }
  assert.deepEqual([table.tests.length, differences], [digits.length, []]);
}

test("each deterministic assertion gives promptfoo's verdict on each output", (t) =>
  compareVerdicts(t, VERDICTS, theirs.verdicts));

test("is-refusal, rouge-n and bleu give promptfoo's verdicts, and its scores in a set", (t) =>
  compareVerdicts(t, WORDING, theirs.wording));

test("templates, files, lists, tables and scenarios give promptfoo's prompts and results", async (t) => {
  const ours = [];
  for (const each of await casesOf(t, RENDERING)) {
    const played = each.suite.variants.prompt.map((prompt) => statusesOf(each, { provider: "echo", prompt }));
    const marked = ({ output, statuses }) => `${statuses.every((status) => status === "pass") ? "+" : "-"}${output}`;
    ours.push((await Promise.all(played)).map(marked).sort());
  }
  assert.deepEqual(ours, theirs.rendering);
});
