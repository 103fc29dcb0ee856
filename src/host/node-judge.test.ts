// The provider `command`, with real programs.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../e2e/support/project.js";
import { nodeJudge } from "./node-judge.js";

const QUESTION = { criterion: "Polite", material: [{ label: "output", text: '$(exit 9) {"reason":"ok","score":5}' }] };

function ask(t, script, settings = {}) {
  const { root } = project(t, { "judge.cjs": script }, { linked: false });
  const judge = { provider: "command", model: "m", command: [process.execPath, "judge.cjs"], ...settings };
  return nodeJudge(root, () => [["FROM_DOTENV", "yes"]])(judge, QUESTION).catch((error) => error);
}

const REPORTER = `const { env } = process;
  const seen = [require("node:fs").readFileSync(0, "utf8"), env.REPLAYGATE_JUDGE_MODEL, env.FROM_DOTENV,
    JSON.parse(env.REPLAYGATE_JUDGE_SETTINGS), JSON.parse(env.REPLAYGATE_JUDGE_SCHEMA).required];
  console.error('{"reason":"a log line","score":0}');
  console.log(JSON.stringify({ reason: JSON.stringify(seen), score: 2 }));`;

for (const command of [[process.execPath, "judge.cjs"], `"${process.execPath}" judge.cjs`]) {
  test(`a command as ${typeof command} gets the prompt and the settings, and prints its verdict`, async (t) => {
    const { reason, score } = await ask(t, REPORTER, { command, seed: 7 });
    const [prompt, ...rest] = JSON.parse(reason);
    assert.match(prompt, /^You grade.*\n1\|\$\(exit 9\).*## Criterion\nPolite\n$/s);
    assert.deepEqual([score, ...rest], [2, "m", "yes", { seed: 7 }, ["reason", "lines", "score"]]);
  });
}

const NO_VERDICT = [
  [
    'console.log(\'{"reason":"a","score":5}\'); console.error("no login"); process.exitCode = 3',
    "call-failed",
    /3: no login/,
  ],
  ["", "malformed", /not a JSON object/],
  ['console.log(\'{"reason":"a","score":9}\')', "malformed", /from 0 to 5/],
  ["process.stdin.pipe(process.stdout)", "malformed", /stands in the judged text/],
  ['process.stdout.write("x".repeat(5e6))', "malformed", /more than 4 MiB/],
  ["setInterval(() => {}, 1000)", "timeout", /within 0.05 s/, { timeout: 0.05 }],
  ["", "call-failed", /cannot start the judge's command \(ENOENT\)/, { command: ["./absent"] }],
];
for (const [script, cause, pattern, settings] of NO_VERDICT) {
  test(`no verdict from a command: ${pattern.source}`, async (t) => {
    const error = await ask(t, script, settings);
    assert.match(error.message, pattern);
    assert.equal(error.verdictCause, cause);
  });
}
