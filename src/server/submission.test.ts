import assert from "node:assert/strict";
import { test } from "node:test";
import { OPERATIONS } from "./http/operations.js";
import { refusalOf } from "./refusal.js";
import { USUAL_LIMITS } from "./settings.js";
import { submissionOf } from "./submission.js";

const SETTINGS = { limits: { ...USUAL_LIMITS, pairs: 2 }, allowCode: false };
const pair = (more = {}) => ({ codeFileName: "src/a.js", sourceCode: "s", testCode: "t", ...more });

function refused(body) {
  try {
    submissionOf(body, SETTINGS);
  } catch (error) {
    const { code, field } = refusalOf(error, assert.fail);
    return `${code} ${field}`;
  }
}

test("a test lies beside its source, unless it is named", () => {
  for (const [codeFileName, source, usual] of [
    ["./src/[id].tsx", "src/[id].tsx", "src/[id].test.tsx"],
    ["pkg\\größe.py", "pkg/größe.py", "pkg/test_größe.py"],
    ["Cart.cs", "Cart.cs", "CartTests.cs"],
  ])
    assert.deepEqual(submissionOf({ pairs: [pair({ codeFileName })] }, SETTINGS).pairs, [{ source, tests: [usual] }]);
  const twice = { pairs: [pair(), pair({ testFileName: "b.js" })], coverage: { summary: {} } };
  assert.deepEqual(submissionOf(twice, SETTINGS).pairs, [{ source: "src/a.js", tests: ["src/a.test.js", "b.js"] }]);
});

test("no name leaves the folder, or is configuration or a flag", () => {
  const names = [
    "../a.js",
    "a/../../a.js",
    "..\\a.js",
    "/a.js",
    "C:\\a.js",
    "a//b.js",
    "a\0.js",
    "a\n.js",
    "\ud800.js",
  ];
  const others = [".env", ".git/a.js", "package.json", "Node_Modules/a.js", "-r.js", "a;b.js", "con.js", "a /b.js"];
  for (const name of [...names, ...others, `${"é".repeat(100)}.js`]) {
    assert.equal(refused({ pairs: [pair({ codeFileName: name })] }), "bad-request pairs[0].codeFileName", name);
    assert.equal(refused({ pairs: [pair({ testFileName: name })] }), "bad-request pairs[0].testFileName", name);
    assert.match(refused({ pairs: [pair()], files: { [name]: "" } }), /^bad-request files\["/, name);
  }
});

test("each refusal names its field", () => {
  const many = Object.fromEntries(Array.from({ length: 201 }, (_, n) => [`${n}.js`, ""]));
  for (const [body, expected] of [
    [[], "bad-request body"],
    [{}, "bad-request pairs"],
    [{ pairs: [] }, "bad-request pairs"],
    [{ pairs: [pair({ testCode: "" })] }, "bad-request pairs[0].testCode"],
    [{ pairs: [pair({ testFileName: "src/a.js" })] }, "bad-request pairs[0].testFileName"],
    [{ pairs: [pair(), pair({ sourceCode: "other" })] }, "bad-request pairs[1].codeFileName"],
    [{ pairs: [pair(), pair({ codeFileName: "src/A.js" })] }, "bad-request pairs[1].codeFileName"],
    [{ pairs: [pair()], files: { "src/a.js/b.js": "" } }, 'bad-request files["src/a.js/b.js"]'],
    [{ pairs: [pair()], files: { "b.js": 1 } }, 'bad-request files["b.js"]'],
    [{ pairs: [pair()], judge: { provider: "command" } }, "bad-request judge"],
    [{ pairs: [pair()], options: { endpoint: "x" } }, "bad-request options.endpoint"],
    [{ pairs: [pair()], options: { testRunner: { command: "x" } } }, "bad-request options.testRunner"],
    [{ pairs: [pair()], coverage: { summary: { total: {} } } }, "bad-request coverage.summary"],
    [{ pairs: [pair()], options: { mutation: true } }, "not-allowed options.mutation"],
    [{ pairs: [pair()], options: { coverage: true } }, "not-allowed options.coverage"],
    [{ pairs: [pair(), pair(), pair()] }, "too-large pairs"],
    [{ pairs: [pair()], files: many }, "too-large files"],
  ])
    assert.equal(refused(body), expected);
});

test("the published schemas have exactly the keys that are taken", () => {
  const [evaluate, score] = ["/evaluate", "/score"].map((path) => OPERATIONS[path].request.schema);
  const row = score.properties.rows.items;
  for (const [schema, keys, required] of [
    [evaluate, "pairs files coverage options", "pairs"],
    [
      evaluate.properties.pairs.items,
      "codeFileName sourceCode testCode testFileName",
      "codeFileName sourceCode testCode",
    ],
    [evaluate.properties.options, "mutation coverage testRunner", undefined],
    [score, "rows unfence", "rows"],
    [row, "id task tests", "task tests"],
    [row.properties.task.anyOf[1], "id language level code bugs files", "id language code bugs"],
  ])
    assert.deepEqual([Object.keys(schema.properties).join(" "), schema.required?.join(" ")], [keys, required]);
});
