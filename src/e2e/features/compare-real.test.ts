// Rankings of real answers: three models that differ, and one model four times.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rankRuns } from "../../core/gate/ranking.js";
import * as r from "../../index.js";
import { needsData, readJsonLines } from "../support/shared-data.js";

async function entriesOf(suite) {
  const { report } = await r.runSuite(suite, { mode: "live" });
  return rankRuns([report]).rankings[0].entries;
}

const KINDS = {
  "punctuation:no_comma": () => r.forbid({ comma: /,/ }),
  "detectable_format:json_format": () => r.isJson({ fences: true }),
  "keywords:existence": ({ keywords }) => r.contains(keywords, { ignoreCase: true }),
  "keywords:forbidden_words": ({ forbidden_words }) =>
    r.not(r.contains(forbidden_words, { any: true, wholeWord: true, ignoreCase: true })),
  "startend:end_checker": ({ end_phrase }) =>
    r.matches(new RegExp(`${end_phrase.trim().replace(/[.?*+()[\]]/g, "\\$&")}"*\\s*$`, "i")),
  "startend:quotation": () => r.matches(/^\s*".*"\s*$/s),
  "detectable_format:title": () => r.matches(/<<[^\n]*[^\s<>][^\n]*>>/),
};

test("IFEval tells three models apart", needsData("ifeval-model-swap"), async () => {
  const prompts = readJsonLines("ifeval", "input_data.jsonl");
  // GPT-4's file has no keys, and joins by line.
  const read = (...file) =>
    new Map(readJsonLines(...file).map(({ key, response }, line) => [key ?? prompts[line].key, response]));
  const answers = {
    "gpt-4": read("ifeval", "input_response_data_gpt4_20231107_145030.jsonl"),
    "gpt-4o": read("ifeval-model-swap", "gpt-4o-2024-08-06.jsonl"),
    "claude-3-haiku": read("ifeval-model-swap", "claude-3-haiku-20240307.jsonl"),
  };
  const entries = await entriesOf({
    name: "ifeval",
    variants: Object.keys(answers),
    run: (key, { variant }) => answers[variant.name].get(key),
    cases: readJsonLines("ifeval", "reference-verdicts.jsonl").map(({ key, index, kind }) => ({
      id: `${key}-${index}`,
      input: key,
      assertions: [KINDS[kind](prompts.find((row) => row.key === key).kwargs[index])],
    })),
  });
  assert.deepEqual(
    entries.map(({ variant, score, standing }) => `${variant} ${(score * 275).toFixed(2)} ${standing}`),
    ["gpt-4o 257.00 leader", "gpt-4 241.00 behind", "claude-3-haiku 219.00 behind"],
  );
  const { worse, better, p } = entries[2].againstLeader;
  assert.deepEqual([worse, better, (p / 3).toPrecision(2)], [47, 9, "2.6e-7"]);
});

test("tau-bench's four trials of one model are not told apart", needsData("tau-bench-airline"), async () => {
  const rows = readJsonLines("tau-bench-airline", "gpt-4o-trials.jsonl");
  const entries = await entriesOf({
    name: "airline",
    variants: { attempt: [0, 1, 2, 3] },
    run: (task, { variant }) => ({
      reward: rows.find((row) => row.task_id === task && row.trial === variant.attempt).reward,
    }),
    assertions: [r.fieldConstraint("reward", { min: 1 })],
    cases: [...new Set(rows.map((row) => row.task_id))].map((input) => ({ id: String(input), input })),
  });
  assert.deepEqual(
    entries.map(({ score, standing }) => `${score} ${standing}`),
    ["0.44 leader", "0.42 unclear", "0.42 unclear", "0.4 unclear"],
  );
});
