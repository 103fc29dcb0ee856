import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { test } from "node:test";
import { changesOf, project } from "../support/project.js";
import { standIn } from "../support/stand-in.js";
import { outcomeOf } from "../support/verdicts.js";

const withCases = (t, name, content, more = {}) =>
  project(t, { "a.suite.json": { name: "a", cases: name, ...more }, [name]: content });
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

const CLEAN = 'id,output,expected,tags\n007,"two\nlines","two\nlines",x\nb,é,e,\n';
const SAME_CASES = [
  ["cases.csv", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["cases.csv", `March export\n\n ID ; Output ;EXPECTED;Tags\n007;"two\nlines";"two\nlines";x\n;;;\nb;é;e;\n\n`],
  ["cases.tsv", utf16(CLEAN.replaceAll(",", "\t"))],
  [
    "cases.jsonl",
    '// note\r\n{"id":"007","output":"two\\nlines","expected":"two\\nlines","tags":["x"]}\r\n\r\n{"id":"b","output":"é","expected":"e",}',
  ],
  [
    "cases.json",
    utf16(
      '[{"id":"007","output":"two\\nlines","expected":"two\\nlines","tags":["x"]}, /* b */ {"id":"b","output":"é","expected":"e"},]',
    ),
  ],
  [
    "cases.yaml",
    "- id: 007\r\n  output: &text |-\r\n    two\r\n    lines\r\n  expected: *text\r\n  tags: [x]\r\n- { id: b, output: é, expected: e }\r\n",
  ],
];

test("cases read the same however they were saved", async (t) => {
  const clean = await withCases(t, "cases.csv", CLEAN).report(1);
  assert.deepEqual(
    clean.results.map((result) => `${result.case} ${result.assertion} ${result.status}`),
    ["007 equals(expected) pass", "b equals(expected) fail"],
  );
  for (const [name, content] of SAME_CASES)
    assert.deepEqual(await withCases(t, name, content).report(1, "--case * --suite a"), clean, name);
});

const BAD_CASES = [
  ["cases.csv", `${CLEAN}c,x,x,,extra\n`, /a\.suite\.json: cases\.csv: line 6: the row has 5 cells/],
  ["cases.csv", "id,output,expectd\na,x,y\n", /unknown column "expectd". Did you mean "expected"/],
  ["cases.csv", "id,input,output,notes\na,x,y,z\n", /unknown column "notes"/],
  ["cases.csv", "output,expected\nx,y\n", /there is no id column/],
  ["cases.csv", "id,output,expected\n,x,y\n", /line 2: id is missing/],
  ["cases.csv", "id,output,expected\n", /has no cases/],
  [
    "cases.csv",
    'id,output,assertions\na,x,"{""type"":""is_json""}"\n',
    /line 2: assertions\[0\]\.type cannot be "is_json"/,
  ],
  ["cases.csv", Buffer.from("id,output,expected\na,\xe9,x\n", "latin1"), /cases\.csv: the text is not UTF-8/],
  ["cases.csv", Buffer.from("id,output,expected\na,x,x\n", "utf16le"), /cases\.csv: line 1: .*unmarked UTF-16/],
  ["cases.jsonl", '{"id":"a","output":"x","asserts":[]}', /line 1: unknown column "asserts"/],
  ["cases.yaml", "- id: a\n  output: !!binary eA==", /cases\.yaml: line 2: .*tag/],
  ["cases.csv", "id,output,expected\na,x,x\na,y,y\n", /line 3: its id is also that of line 2/],
  ["cases.csv", "id,output,expected\na,x,x\nb,y, \n", /line 3: the cell in column "expected" is blank/],
  [
    "cases.yaml",
    '- id: a\n  output: "3.1"\n  expected: 3.10',
    /line 3: 3.10 would be read as the number 3.1. Write "3.10"/,
  ],
  ["cases.yaml", '- { id: a, output: "2134", expected: 02134 }', /02134 would be read as the number 2134/],
  ["cases.yaml", "- { id: a, output: x, expected: { zip: 02134 } }", /02134 would be read/],
  ["cases.yaml", "- { id: a, output: x, assertions: [{ type: equals, value: 1.0 }] }", /1.0 would be read/],
  [
    "cases.yaml",
    "- id: a\n  output: x\n  assertions:\n    - type: forbid\n      patterns:\n        a: >\n          one|\n          two\n",
    /line 6: the white space between the parts of this block/,
  ],
  ["cases.yaml", "- id: a\n  output: Order\n  expected: Order #123", /line 3: the text would end at "#"/],
  ["cases.xlsx", "", /Save it as one of those/],
];
for (const [name, content, message] of BAD_CASES) {
  test(`exit 2: ${message.source}`, async (t) =>
    assert.match((await withCases(t, name, content).expect(2, "run")).stderr, message));
}

test("a cell that must be a number is refused, with the key that would make it one", async (t) => {
  const assertions = [{ type: "word-count", max: "{{expected}}" }];
  const p = withCases(t, "cases.csv", "id,output,expected\na,x,5\n", { assertions });
  assert.match((await p.expect(2, "run")).stderr, /max must be .* unless its column is listed under "json"/);
});

test("a file past the size limit is refused", async (t) => {
  const p = withCases(t, "cases.csv", "");
  truncateSync(p.path("cases.csv"), 257 * 1024 * 1024);
  assert.match((await p.expect(2, "run")).stderr, /larger than 256 MiB/);
});

test("columns can be renamed, ignored or JSON, and an edited expectation is a change", async (t) => {
  const cases = {
    file: "cases.csv",
    columns: { id: "Ticket", output: "Reply", "expected.most": "Limit" },
    ignore: ["Notes"],
    json: ["Limit"],
  };
  const assertions = [
    { type: "field-constraint", path: "n", max: "{{expected.most}}" },
    { type: "json-schema", schema: { $file: "schema.yaml" } },
  ];
  const p = withCases(t, "cases.csv", 'Ticket,Reply,Limit,Notes\nT1,"{""n"":5}",5,old\n', { cases, assertions });
  p.write({ "schema.yaml": "required: [n]" });
  await p.expect(0, "run --update-baseline");
  p.edit("cases.csv", ",5,", ",500,");
  p.write({ "schema.yaml": "required: []" });
  assert.deepEqual(changesOf(await p.report(1)), [
    "T1 field-constraint(expected.most) changed",
    "T1 json-schema changed",
  ]);
  p.edit("cases.csv", ",500,", ",,");
  assert.match((await p.expect(2, "run")).stderr, /line 2: the cell in column "Limit" is blank/);
});

test("an id can be several columns or the row's number, and an expectation that nothing uses is named", async (t) => {
  const rows = '{"task":0,"trial":1,"output":"{{x}} a","expected":{"word":"a","other":1}}';
  const assertions = [
    { type: "not", assertion: { type: "contains", text: "{{expected.word}}!" } },
    { type: "contains", text: "\\{{x}}" },
  ];
  const p = withCases(t, "cases.jsonl", rows, {
    cases: { file: "cases.jsonl", columns: { id: ["task", "trial", "#"] } },
    assertions,
  });
  const { results, notes } = await p.report(0);
  assert.deepEqual(
    results.map((result) => `${result.case} ${result.assertion}`),
    ["0-1-1 not(contains(expected.word))", "0-1-1 contains"],
  );
  assert.deepEqual(notes, [{ suite: "a", message: "no assertion uses expected.other" }]);
});

test("a column in the id keeps its other role, and a value in a pattern or key is text", async (t) => {
  const assertions = [
    { type: "forbid", patterns: { leak: "{{input}}" } },
    { type: "equals", value: { "{{input}}": "{{expected}}" } },
  ];
  const cases = { file: "cases.csv", columns: { id: ["Q", "A"], input: "Q", expected: "A" } };
  const p = withCases(t, "cases.csv", 'Q,A,output\n$5 (net),x,"{""$5 (net)"":""x""}"\n', { cases, assertions });
  assert.deepEqual(
    (await p.report(1)).results.map((result) => `${result.case} ${result.status}`),
    ["$5 (net)-x fail", "$5 (net)-x pass"],
  );
});

test("a key in the query arrives whole, a long number stays exact, and errors are redacted before they are cut", async (t) => {
  const app = await standIn(t, () => ({
    headers: { "content-type": "application/json" },
    body: '{"id":9007199254740993}',
  }));
  const more = {
    assertions: [{ type: "contains", text: "9007199254740993" }],
    redact: { patterns: { name: "PATIENT:[^]*?END" } },
  };
  const p = withCases(t, "cases.csv", "id,input\na,x\n", { ...more, run: { url: `${app.url}?code=\${CODE}` } });
  await p.expect(0, "record", { CODE: "ab+cd/ef=" });
  assert.equal(app.requests[0].url, "/v1?code=ab%2Bcd%2Fef%3D");
  await p.expect(0, "run");
  const script =
    "console.error('PATIENT:' + '\\nJane'.repeat(400) + '\\nEND' + ' at'.repeat(400) + ' why'); process.exitCode = 1";
  p.write({ "a.suite.json": { name: "a", cases: "cases.csv", ...more, run: { command: ["node", "-e", script] } } });
  assert.match((await p.expect(3, "record")).stdout, /exited with 1: \[redacted:name\][ at…]{100,600}why\n/);
});

test("an endpoint's charset is honoured, an echoed header is redacted, and a command's stray bytes fail", async (t) => {
  const reply = ({ headers }) => ({
    headers: { "content-type": "text/plain; charset=iso-8859-1" },
    body: Buffer.from(`café ${headers["x-auth"]}`, "latin1"),
  });
  const run = { url: (await standIn(t, reply)).url, headers: { "x-auth": `\${${"BOT_AUTH"}}` } };
  const p = withCases(t, "cases.csv", "id,input\na,x\n", { run, assertions: [{ type: "contains", text: "café" }] });
  await p.expect(0, "record", { BOT_AUTH: "opensesame" });
  assert.match(p.store()["recordings/a/a.json"], /café \[redacted:credential\]/);
  p.write({
    "a.suite.json": {
      ...JSON.parse(p.read("a.suite.json")),
      run: { command: ["node", "-e", "process.stdout.write(Buffer.of(233))"] },
    },
  });
  assert.match((await p.expect(3, "record")).stdout, /not text in UTF-8/);
});

test("a command gets the input on standard input, and a change to it is stale", async (t) => {
  const app =
    'const { q } = JSON.parse(require("fs").readFileSync(0)); console.error("log"); if (q === "x") process.exit(4); console.log(process.env.PREFIX + q);';
  const p = withCases(t, "cases.csv", "id,q,expected\na,$(exit 1),> $(exit 1)\nb,x,y\n", { run: "node app.cjs" });
  p.write({ "app.cjs": app, ".env": 'PREFIX="> "' });
  assert.match((await p.expect(3, "record")).stdout, /the command exited with 4: log/);
  assert.deepEqual((await p.report(3)).results.map(outcomeOf), ["pass", "call-failed"]);
  p.edit("a.suite.json", '"node app.cjs"', '{"command":["node","app.cjs"]}');
  assert.match((await p.report(3)).results[0].message, /stale \(run changed/);
});

for (const [script, timeout, message] of [
  ["setInterval(() => {}, 99)", 0.3, /no answer within/],
  ["(function more() { process.stdout.write('x'.repeat(1e6), more); })()", 60, /longer than 16 MiB/],
]) {
  test(`a command that never ends is stopped: ${message.source}`, async (t) => {
    const p = withCases(t, "cases.csv", "id,expected\na,x\n", { run: { command: ["node", "-e", script] }, timeout });
    assert.match((await p.expect(3, "record")).stdout, message);
  });
}

test("an endpoint gets the filled-in request, and neither its address nor its token is needed or stored", async (t) => {
  const app = await standIn(t, ({ body, headers }) =>
    body.ask === "fail"
      ? { status: 500, body: `no ${headers.authorization} at ${headers.host}` }
      : {
          headers: { "content-type": "application/json" },
          body: { reply: { text: `\`\`\`json\n{"echo":"${body.ask}"}\n\`\`\`` } },
        },
  );
  const [url, pass] = ["BOT_URL", "BOT_PASS"].map((name) => `\${${name}}`);
  const run = {
    url: `${url}/chat?q={{input}}`,
    headers: { Authorization: `Plain ${pass}` },
    body: { ask: "{{input}}" },
  };
  const p = withCases(t, "cases.csv", `id,input,expected.echo\na,a&b ${pass},a&b ${pass}\nb,fail,x\n`, {
    run,
    parse: { path: "reply.text", unfence: true },
  });
  assert.match((await p.expect(3, "record")).stdout, /BOT_URL is not set/);
  await p.expect(3, "record", { BOT_URL: app.url, BOT_PASS: "opensesame" });
  const sent = app.requests.find(({ body }) => body.ask !== "fail");
  assert.deepEqual(
    [sent.url, sent.headers.authorization],
    ["/v1/chat?q=a%26b%20%24%7BBOT_PASS%7D", "Plain opensesame"],
  );
  assert.deepEqual((await p.report(3)).results.map(outcomeOf), ["pass", "call-failed"]);
  assert.doesNotMatch(JSON.stringify(p.store()), /opensesame|127\.0\.0\.1/);
});

test("list and lint call nothing, and lint names a problem in every file", async (t) => {
  const forbid = { type: "forbid", patterns: { rival: "acme" } };
  const p = project(t, {
    "a.suite.json": {
      name: "a",
      run: "touch called",
      cases: [{ id: "x", tags: ["fast"], assertions: [forbid, forbid] }],
    },
  });
  assert.equal(
    (await p.expect(0, "list")).stdout,
    "a: 1 case in a.suite.json\n  x  (tags: fast)\n    forbid(rival) [rule]\n    forbid(rival)#2 [rule]\n",
  );
  assert.deepEqual(JSON.parse((await p.expect(0, "list --format json")).stdout).suites[0].cases[0].assertions[0], {
    id: "forbid(rival)",
    kind: "rule",
  });
  assert.match(
    (await p.expect(0, "lint")).stdout,
    /no dependsOn.*repeats an earlier.*an empty output would pass.*3 warnings/s,
  );
  await p.expect(1, "lint --strict");
  assert.throws(() => p.read("called"), { code: "ENOENT" });
  p.write({ "b.suite.yaml": "name: b\ncases: [", "c.suite.json": { nme: "c" } });
  assert.match((await p.expect(2, "lint")).stderr, /b\.suite\.yaml: line 2.*\nc\.suite\.json: unknown key "nme"/);
});
