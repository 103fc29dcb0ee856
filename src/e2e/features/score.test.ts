// Scoring as a suite and as a command. JavaScript, so that it needs only Node.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { compareProject, runProject, scoreTests } from "../../node.js";
import { served } from "../server/served.js";
import { changesOf, project } from "../support/project.js";
import { completion, standIn } from "../support/stand-in.js";
import { jsonLines, SIGN_JS, SIGN_PY, THOROUGH_JS } from "./score-samples.js";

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
  p.write({ "b.suite.json": { name: "b", tasks: [TASK], model: { provider: "openai", model: "m" } } });
  for (const command of ["record --suite a", "record --suite b", "run --live --suite b"])
    assert.match((await p.expect(3, command, bare)).stdout, /cannot isolate them/);
  assert.equal(server.requests.length, 0);
  await p.expect(0, "score --tests rows.jsonl --tasks tasks.jsonl --isolation none --min 100", bare);
});

test("a server runs generated tests with no isolation only where its operator allows that", async (t) => {
  const p = project(t);
  for (const program of ["bwrap", "unshare"]) writeFileSync(p.path(program), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  p.env = { ...p.env, PATH: p.root };
  async function scoredWith(flags) {
    const server = await served(t, p, flags);
    return (await server.ask("/score", { rows: [{ task: TASK, tests: THOROUGH_JS }] })).json.results[0];
  }
  assert.match((await scoredWith("--allow-code")).error, /cannot isolate them/);
  assert.equal((await scoredWith("--allow-code --isolation none")).score, 1);
});

/** What version 0.1.0 recorded for the suite in the next test. */
const WITH_FAILED_IMPORT = {
  case: "one",
  formatVersion: 1,
  slots: {
    execution: {
      recording: {
        digest: "json-sha256:ff339b59f280b45c39e84a468822362f5a61c72dc0643406c0ee587373b34149",
        inputs: {
          options: "json-sha256:2d6c5ed758731bf7b34726a0ab20a47060e4af72ca94405c011793903e302d44",
          task: "json-sha256:64822bc3361d944d4c7cf23254de2957d082edc64adbe6249df0eb5c932be8cf",
          tests: "json-sha256:75b6e67ab5304964b84b3aa5a6ff7c1aa306249f353e3ebff78745d4afec5d9e",
        },
        provenance: "Node 20",
        result: {
          bugs: [{ failing: ["line 2"], id: "two" }],
          points: "1",
          tests: [
            {
              calls: "",
              checks: "",
              edges: "",
              error: "Error: absent",
              name: "line 1",
              outcome: "failed",
              reached: "",
            },
            { calls: "0", checks: "equal", edges: "", name: "line 2", outcome: "passed", reached: "0" },
          ],
        },
      },
    },
  },
  suite: "a",
};

test("record scores again a recording in which a failed import counted as one failing test", async (t) => {
  const task = {
    id: "one",
    language: "javascript",
    code: "function one() { return 1; }",
    bugs: [{ id: "two", from: "1", to: "2" }],
  };
  const p = project(t, {
    "rows.jsonl": jsonLines([{ task: "one", tests: 'require("absent");\nconsole.assert(one() === 1);' }]),
    "a.suite.json": { name: "a", tasks: [task], tests: "rows.jsonl", isolation: "none" },
    ".m2aitestkit/recordings/a/one.json": WITH_FAILED_IMPORT,
  });
  assert.ok((await p.report(0)).results[0].score > 0.6);
  assert.match((await p.expect(0, "record")).stdout, /Recorded 1 call/);
  assert.equal((await p.report(1)).results[0].score, 0);
  assert.match((await p.expect(0, "record")).stdout, /Recorded 0 calls/);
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
