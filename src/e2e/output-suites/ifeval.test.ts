// Real answers of three models, against the verdicts of IFEval's own checker.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project, suiteSource } from "../support/project.js";
import { needsData, readJsonLines } from "../support/shared-data.js";

const SUITE = String.raw`(() => {
  const KINDS = {
    "punctuation:no_comma": () => r.forbid({ comma: /,/ }),
    "detectable_format:json_format": () => r.isJson({ fences: true }),
    "keywords:existence": ({ keywords }) => r.contains(keywords, { ignoreCase: true }),
    "keywords:forbidden_words": ({ forbidden_words }) => r.not(r.contains(forbidden_words, { any: true, wholeWord: true, ignoreCase: true })),
    "startend:end_checker": ({ end_phrase }) => r.matches(new RegExp(end_phrase.trim().replace(/[.?*+()[\]]/g, "\\$&") + '"*\\s*$', "i")),
    "startend:quotation": () => r.matches(/^\s*".*"\s*$/s),
    "detectable_format:title": () => r.matches(/<<[^\n]*[^\s<>][^\n]*>>/),
  };
  const read = (name) => JSON.parse(fs.readFileSync(name, "utf8"));
  let answers;
  return {
    name: "ifeval",
    replay: "outputs",
    run: ({ key }) => (answers ??= read("answers.json"))[key],
    cases: read("cases.json").map(({ id, input, kind, options }) => ({ id, input, assertions: [KINDS[kind](options)] })),
  };
})()`;

const MODELS = [
  ["gpt-4", ["ifeval", "input_response_data_gpt4_20231107_145030.jsonl"], 241],
  ["gpt-4o-2024-08-06", ["ifeval-model-swap", "gpt-4o-2024-08-06.jsonl"], 257],
  ["claude-3-haiku-20240307", ["ifeval-model-swap", "claude-3-haiku-20240307.jsonl"], 219],
];

function dataOf(file) {
  const prompts = readJsonLines("ifeval", "input_data.jsonl");
  const reference = readJsonLines("ifeval", "reference-verdicts.jsonl");
  // GPT-4's file has no keys, and joins by line.
  const answers = Object.fromEntries(
    readJsonLines(...file).map(({ key, response }, line) => [key ?? prompts[line].key, response]),
  );
  const cases = reference.map(({ key, index, kind }) => {
    const { prompt, kwargs } = prompts.find((row) => row.key === key);
    return { id: `${key}-${index}`, input: { key, prompt }, kind, options: kwargs[index] };
  });
  return { answers, cases, reference };
}

for (const [model, file, passes] of MODELS) {
  test(`${model}'s answers go through record and run, and pass ${passes} of 275`, needsData(file[0]), async (t) => {
    const { answers, cases, reference } = dataOf(file);
    const p = project(t, {
      "answers.json": answers,
      "cases.json": cases,
      "ifeval.suite.mjs": `import fs from "node:fs";\n${suiteSource(SUITE)}`,
    });
    await p.expect(0, "record");
    const first = p.store();
    await p.expect(0, "record");
    assert.deepEqual(p.store(), first);
    const { summary, results } = await p.report(1);
    assert.deepEqual(
      Object.fromEntries(results.map((result) => [result.case, result.status === "pass"])),
      Object.fromEntries(reference.map(({ key, index, pass }) => [`${key}-${index}`, pass[model]])),
    );
    assert.deepEqual(summary, { pass: passes, fail: 275 - passes, unevaluable: 0 });
  });
}

test(
  "the statistical gate blocks the swap from GPT-4o to Claude 3 Haiku",
  needsData("ifeval-model-swap"),
  async (t) => {
    const [before, after] = [dataOf(MODELS[1][1]), dataOf(MODELS[2][1])];
    const p = project(t, {
      "answers.json": before.answers,
      "cases.json": before.cases,
      "ifeval.suite.mjs": `import fs from "node:fs";\n${suiteSource(`{ ...${SUITE}, gate: "statistical" }`)}`,
    });
    await p.expect(0, "record");
    await p.expect(0, "run --update-baseline");
    p.write({ "answers.json": after.answers });
    await p.expect(0, "record");
    const { statistics, diff } = await p.report(1);
    const [{ verdict, cases, worse, better }] = statistics;
    const flips = diff.filter(({ from, to }) => from === "pass" && to === "fail").length;
    // One case that failed before fails in more ways now.
    assert.deepEqual([verdict, cases, flips, worse, better], ["regression", 275, 47, 48, 9]);
  },
);
