import assert from "node:assert/strict";
import { test } from "node:test";
import { project } from "../support/project.js";

const audit = async (p, code, flags = "") =>
  JSON.parse((await p.expect(code, `audit --format json ${flags}`.trim())).stdout);
const missed = ({ damages }) =>
  damages.filter((each) => each.missed.length > 0).map(({ damage, field }) => [damage, field].join(" ").trim());
const stored = (outputs, assertions, more = {}) => ({
  "a.suite.json": { name: "a", assertions, cases: outputs.map((output, id) => ({ id, output })), ...more },
});

function invoices(t) {
  const p = project(t, { "package.json": { type: "module" } }, { fixture: "invoices" });
  const only = (assertions) => {
    p.edit("invoices.suite.ts", /^ {2}assertions: \[.*?^ {2}\],/ms, `  assertions: ${assertions},`);
    p.edit("invoices.suite.ts", /assertions: fields.*/, "");
  };
  return { p, only };
}

test("the next command has the path and the filters of this one", async (t) => {
  const p = project(t, {
    "api/package.json": {},
    "api/a.suite.json": stored(["{}"], [{ type: "no-pii" }])["a.suite.json"],
  });
  const { stdout, stderr } = await p.expect(0, "audit api --suite a");
  assert.match(stdout, /see: replaygate audit --suite=a --suggest\n$/);
  assert.match(stderr, /root: cd api\n$/);
});

test("the invoice fixture is strong, and the same outputs under isJson alone are weak", async (t) => {
  const { p, only } = invoices(t);
  const before = p.store();
  assert.match((await p.expect(0, "audit --min 90")).stdout, /^STRONG/m);
  only("[isJson()]");
  const { stdout } = await p.expect(1, "audit --min 50");
  assert.match(stdout, /✓ cut-off.*✗ drop-field: 0 of 24.*missed vendor in .* Add: hasFields\(\["vendor"\]\).*^WEAK/ms);
  assert.deepEqual(p.store(), before);
});

test("the suggested assertions hold, and notice what isJson alone missed", async (t) => {
  const outputs = [1, 2, 3].map((n) =>
    JSON.stringify({ state: "paid", total: n, items: n === 3 ? [] : [{ sku: `s${n}` }] }),
  );
  const p = project(t, stored(outputs, [{ type: "is-json" }]));
  const weak = await audit(p, 0, "--suggest");
  const printed = /"assertions": (\[.*\n {2}\])/s.exec((await p.expect(0, "audit --suggest")).stdout)[1];
  assert.deepEqual(JSON.parse(printed), weak.suggestions[0].assertions);
  p.write(stored(outputs, JSON.parse(printed)));
  await p.expect(0, "run");
  assert.ok(missed(weak).includes("drop-field items[*].sku"));
  assert.deepEqual(missed(await audit(p, 0)), ["wrong-value items[*].sku", "swap"]);
});

test("nothing is suggested from a redacted field", async (t) => {
  const run = { command: ["node", "-p", "JSON.stringify({ card: 4242424242424242, n: 1 })"] };
  const p = project(t, stored([undefined], [{ type: "is-json" }], { run }));
  await p.expect(0, "record");
  const paths = (await audit(p, 0, "--suggest")).suggestions[0].assertions.flatMap(({ path }) => path ?? []);
  assert.deepEqual(paths, ["n", "n"]);
});

test("in prose, only what a passing, blocking, offline assertion sees is noticed", async (t) => {
  const assertions = [
    { type: "text-length", min: 1 },
    { type: "equals", value: "never" },
    { type: "ends-with", text: "!" },
    { type: "judge", rubric: "Kind" },
  ];
  const p = project(
    t,
    stored(["Hello there!", "Good morning!"], assertions, {
      advisory: ["ends-with*"],
      judge: { provider: "openai", model: "m" },
    }),
  );
  const report = await audit(p, 0);
  assert.deepEqual(missed(report), ["cut-off", "refusal", "fence", "swap"]);
  assert.deepEqual([report.score, report.notes.length], [0.2, 1]);
});

test("damage that the parser mends is left out, and text inside a response is damaged", async (t) => {
  const fenced = await audit(project(t, stored(["[]"], [{ type: "is-json" }], { parse: { unfence: true } })), 0);
  assert.equal(
    fenced.damages.some(({ damage }) => damage === "fence"),
    false,
  );
  const inner = await audit(
    project(
      t,
      stored([{ id: "r1", text: '{"n":1}' }], [{ type: "has-fields", paths: ["n"] }], { parse: { path: "text" } }),
    ),
    0,
  );
  assert.deepEqual(missed(inner), ["retype-field n", "wrong-value n"]);
});

test("a call is added to each provider's response, with or without one", async (t) => {
  const outputs = [
    {
      choices: [
        {
          message: {
            role: "assistant",
            tool_calls: [{ type: "function", function: { name: "find", arguments: "{}" } }],
          },
        },
      ],
    },
    { role: "assistant", content: [{ type: "tool_use", name: "find", input: {} }] },
    { candidates: [{ content: { parts: [{ functionCall: { name: "find" } }] } }] },
    { choices: [{ message: { role: "assistant", content: "Hi" } }] },
  ];
  for (const [rules, count] of [
    [{ forbid: ["refund"] }, 4],
    [{ allow: ["find"] }, 0],
  ]) {
    const { damages } = await audit(project(t, stored(outputs, [{ type: "tool-calls", ...rules }])), 0);
    const added = damages.filter(({ damage }) => damage === "extra-tool-call");
    assert.deepEqual(
      [added.reduce((sum, { tried }) => sum + tried, 0), added.flatMap((each) => each.missed).length],
      [4, count],
    );
  }
});

test("a missing recording is exit 3, and a project with no output suite is exit 2", async (t) => {
  const p = project(t, stored(["{}", undefined], [{ type: "is-json" }], { run: "false" }));
  assert.deepEqual(
    (await audit(p, 3)).unevaluable.map(({ cause }) => cause),
    ["missing"],
  );
  await p.expect(2, "audit --min 0.9");
  await project(t, {}, { fixture: "shop" }).expect(2, "audit");
});

test("an assertion that already fails notices damage that gives it a new finding", async (t) => {
  const p = project(t, stored(['{"a":1,"c":2}'], [{ type: "has-fields", paths: ["a", "b"] }]));
  const dropped = missed(await audit(p, 0)).filter((each) => each.startsWith("drop-field"));
  assert.deepEqual(dropped, ["drop-field c"]);
});

test("an output that is nested 20,000 deep is named, and the others are audited", async (t) => {
  const p = project(t, stored(["[".repeat(20_000) + "]".repeat(20_000), "{}"], [{ type: "is-json" }]));
  const { unevaluable, summary } = await audit(p, 3, "--suggest");
  assert.match(unevaluable[0].message, /nested more than 500 levels deep/);
  assert.deepEqual([unevaluable.length, summary.tried > 0], [1, true]);
});

test("a text that only the context has is named, also where another assertion notices a lost answer", async (t) => {
  const outputs = [{ answer: "Ask us.", hits: ["Shipping takes 3 to 5 days", "Returns are free"] }];
  const p = project(
    t,
    stored(outputs, [
      { type: "contains", text: "3 to 5 days" },
      { type: "contains", text: "Ask us" },
      { type: "contains", at: "hits", text: "Returns" },
      { type: "has-citations", context: "{{output.hits}}" },
    ]),
  );
  const report = await audit(p, 0);
  assert.deepEqual(
    report.damages.filter(({ damage }) => damage === "context-only").map(({ missed, remedy }) => [missed, remedy]),
    [[["0"], 'at("answer", ...) around contains(3 to 5 days), which the context alone meets']],
  );
});

test("the answer inside an SDK's whole result is damaged, and the result around it is kept", async (t) => {
  const output = { choices: [{ message: { role: "assistant", content: "Hello there, friend!" } }] };
  const assertions = [
    { type: "contains", text: "Hello" },
    { type: "tool-calls", allow: [] },
  ];
  const report = await audit(project(t, stored([output], assertions)), 0);
  assert.deepEqual([report.summary.tried, missed(report)], [5, ["cut-off", "fence"]]);
});
