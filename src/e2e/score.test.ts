// Scoring as a suite and as a command. JavaScript, so that it needs only Node.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { compareProject, runProject, scoreTests } from "../node.js";
import { changesOf, project } from "./project.js";
import { jsonLines, SIGN_JS, SIGN_PY, THOROUGH_JS } from "./score-samples.js";
import { completion, standIn } from "./stand-in.js";

const TASK = { ...SIGN_JS, bugs: SIGN_JS.bugs.slice(0, 1) };

test("a model's tests are recorded, replayed with no model, compared and gated", async (t) => {
  const address = ["ada", "example.test"].join("@");
  const replies = {
    good: `Here:\n\`\`\`js\n${THOROUGH_JS}test("${address}", () => assert.equal(sign("${address}".length - 16), 0));\n\`\`\``,
    poor: "I cannot help with that.",
  };
  const server = await standIn(t, ({ body }) => completion(replies[body.model]));
  const suite = {
    name: "writers",
    tasks: [TASK],
    model: { provider: "openai" },
    variants: ["good", "poor"],
    isolation: "none",
  };
  const p = project(t, { "a.suite.json": suite });
  const { stderr } = await p.expect(0, "record", server.env);
  assert.match(stderr, /without the operating system's isolation/);
  const [{ body }] = server.requests;
  assert.deepEqual(
    [server.requests.length, body.response_format, body.messages[1].content.includes(TASK.code.trim())],
    [2, undefined, true],
  );
  assert.ok(!JSON.stringify(p.store()).includes(address));

  const { results, exitCode } = await runProject(p.root);
  const of = (wanted) => results.filter(({ variant }) => variant === wanted);
  assert.deepEqual(
    of("good").map(({ assertion, kind, score }) => [assertion, kind, score]),
    [
      ["test-score", "heuristic", 1],
      ["bugs-caught", "exact", 1],
      ["syntax", "structural", 1],
      ["execution", "exact", 1],
      ["coverage", "exact", 1],
      ["edge-cases", "heuristic", 1],
      ["diversity", "heuristic", 1],
    ],
  );
  assert.deepEqual([exitCode, of("poor").map(({ score }) => score)], [1, Array(7).fill(0)]);
  const [{ entries }] = (await compareProject(p.root)).rankings;
  assert.deepEqual(
    entries.map(({ variant, score }) => [variant, score]),
    [
      ["good", 1],
      ["poor", 0],
    ],
  );

  await runProject(p.root, { updateBaseline: true });
  p.write({ "a.suite.json": { ...suite, timeout: 9 } });
  assert.match((await runProject(p.root)).results[0].message, /stale.*options/);
  // Running the redacted text would score other tests than the model wrote.
  assert.match((await p.expect(3, "record", server.env)).stdout, /is redacted.*record --force/);
  replies.good = replies.poor;
  await p.expect(0, "record --force", server.env);
  const worse = await runProject(p.root);
  assert.deepEqual([worse.exitCode, changesOf(worse).includes("sign bugs-caught regressed")], [1, true]);
});

test("with no Python, a sample is unevaluable and says what to install", async (t) => {
  const p = project(t, { "rows.jsonl": jsonLines([{ task: "clamp", tests: "assert clamp(9, 1, 5) == 5" }]) });
  const { stdout } = await p.expect(3, "score --tests rows.jsonl", { PATH: p.root, VIRTUAL_ENV: "" });
  assert.match(stdout, /Python 3 is not installed.* Run: .*install/);
  assert.match(stdout, /all +0 of 1 +– +–/);
});

test("the command prints means, and --min decides its exit code", async (t) => {
  const rows = [
    { task: "sign", tests: "const sign = () => 0;" },
    { task: "sign", tests: "```js\n1\n```\nDone." },
  ];
  const p = project(t, { "rows.jsonl": jsonLines(rows), "tasks.jsonl": jsonLines([TASK]) });
  const { stdout } = await p.expect(1, "score --tests rows.jsonl --tasks tasks.jsonl --isolation none --min 2");
  assert.match(stdout, /sign: 2.2%; the tests define their own sign/);
  assert.match(stdout, /all +2 +1.1% +7.5% +50% +0% +0% +0% +0% +0 of 2/);
});

test("where the system offers no isolation, no model is asked and no test is run, unless that is allowed", async (t) => {
  const server = await standIn(t, () => completion(THOROUGH_JS));
  const suite = { name: "a", tasks: [TASK], tests: "rows.jsonl" };
  const rows = jsonLines([{ task: "sign", tests: THOROUGH_JS }]);
  const p = project(t, { "rows.jsonl": rows, "tasks.jsonl": jsonLines([TASK]), "a.suite.json": suite });
  for (const program of ["bwrap", "unshare"]) writeFileSync(p.path(program), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const bare = { ...server.env, PATH: p.root };
  for (const command of ["score --tests rows.jsonl", "score --provider openai --model m"]) {
    const { stdout } = await p.expect(3, `${command} --tasks tasks.jsonl`, bare);
    assert.match(stdout, /cannot isolate them.*--isolation none/);
  }
  assert.equal(server.requests.length, 0);
  assert.match((await p.expect(3, "record", bare)).stdout, /cannot isolate them/);
  await p.expect(0, "score --tests rows.jsonl --tasks tasks.jsonl --isolation none --min 100", bare);
});

test("a row that cannot be scored has an error and no score", async () => {
  const results = await scoreTests([{ id: 7, task: "clam", tests: "" }, null, { task: SIGN_PY }]);
  assert.deepEqual(
    results.map(({ id, score, cause }) => [id, score, cause]),
    [
      [7, undefined, "bad-input"],
      [undefined, undefined, "bad-input"],
      [undefined, undefined, "bad-input"],
    ],
  );
  await assert.rejects(scoreTests([], { timout: 1 }), { code: "REPLAYGATE_INPUT" });
});
