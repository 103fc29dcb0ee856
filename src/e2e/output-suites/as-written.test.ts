// What a user wrote in a data suite is what is checked, and what the app is sent.
import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";
import { standIn } from "../support/stand-in.js";

const BLOCKS = `name: a
assertions:
  - type: forbid
    patterns:
      refund: >
        full refund|money back
  - type: not
    assertion:
      type: contains
      text: |
        money
  - type: not
    assertion: { type: contains, text: "{{metadata.banned}}" }
  - type: forbid
    patterns: { included: { $file: pattern.txt } }
  - type: ends-with
    text: |
      today.
cases:
  - id: a
    output: Get your money back today.
    metadata:
      price: 12.50
      banned: |
        back
`;

test("the last line break of a block or a file is no part of what is looked for", async (t) => {
  const p = project(t, { "a.suite.yaml": BLOCKS, "pattern.txt": "your\n" });
  const { results } = await p.report(1);
  assert.deepEqual(
    results.map(({ status }) => status),
    ["fail", "fail", "fail", "fail", "pass"],
  );
});

test("a row with assertions of its own may leave its expectation blank", async (t) => {
  const suite = { name: "a", cases: "cases.csv", assertions: [{ type: "word-count", max: 3 }] };
  await project(t, { "a.suite.json": suite, "cases.csv": "id,output,expected,assertions\na,x,,[]\n" }).report(0);
});

const suiteFor = (run, more = {}) => ({
  name: "a",
  run,
  dependsOn: ["app.js"],
  variants: [{ name: "short", prompt: "Answer {{input.question}} in trial {{trial}}, not \\{{input}}" }],
  assertions: [{ type: "text-length", min: 1 }],
  cases: [{ id: "a", input: { question: "why {{metadata}}", context: "c" } }],
  ...more,
});

test("an endpoint gets a variant's prompt filled in and every key in its place, and a new order is a new request", async (t) => {
  const server = await standIn(t, () => ({ body: "ok" }));
  const body = {
    schema: { reasoning: 1, answer: 2 },
    prompt: "{{variant.prompt}}",
    data: "{{input}}",
    as: "={{input}}",
  };
  const p = project(t, { "a.suite.json": suiteFor({ url: server.url, body }), "app.js": "" });
  await p.expect(0, "record");
  const input = { question: "why {{metadata}}", context: "c" };
  assert.equal(
    JSON.stringify(server.requests[0].body),
    JSON.stringify({
      schema: { reasoning: 1, answer: 2 },
      prompt: "Answer why {{metadata}} in trial 0, not {{input}}",
      data: input,
      as: `=${JSON.stringify(input)}`,
    }),
  );
  await p.expect(0, "run");
  p.edit("a.suite.json", '"reasoning":1,"answer":2', '"answer":2,"reasoning":1');
  assert.match((await p.expect(3, "run")).stdout, /key order changed/);
});

test("an unknown placeholder in a variant is refused before an endpoint is sent it", async (t) => {
  const suite = suiteFor("http://127.0.0.1:9/", { variants: [{ name: "v", prompt: "{{question}}" }] });
  const { stderr } = await project(t, { "a.suite.json": suite, "app.js": "" }).expect(2, "record");
  assert.match(stderr, /variants has the unknown placeholder \{\{question\}\}. Did you mean \{\{input.question\}\}/);
});

test("a command gets the same, and keeps the placeholders that are its own", async (t) => {
  const suite = suiteFor(
    { command: [process.execPath, "app.js"] },
    {
      variants: [{ prompt: "{{input.context}} {{own}}", name: "v" }],
      assertions: [{ type: "contains", text: ['{"prompt":"c \\{{own}}","name":"v"}', '{"question":"why'] }],
    },
  );
  const app = 'console.log(process.env.REPLAYGATE_VARIANT, require("fs").readFileSync(0, "utf8"));';
  const p = project(t, { "a.suite.json": suite, "app.js": app });
  await p.expect(0, "record");
  await p.expect(0, "run");
});
