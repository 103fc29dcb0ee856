// The manual's examples, and the schema for editors, against the product.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SPEC_TYPES } from "../assertions/from-spec.js";
import { judgeSettings } from "../assertions/judge.js";
import { parseArguments } from "../cli/arguments.js";
import { allCommands } from "../cli/main.js";
import { readJsonc } from "../formats/jsonc.js";
import { readYaml } from "../formats/yaml/read.js";
import * as r from "../index.node.js";
import { caseFile } from "../suites/case-files.js";
import { commandSpec } from "../suites/external-app.js";
import { httpSpec } from "../suites/http-app.js";
import { outputCase, outputSuite, parseSteps } from "../suites/output-spec.js";
import { scoreSuite } from "../suites/score/spec.js";
import { testSuite } from "../suites/test-spec.js";
import { wordsOf } from "../tools/test-script.js";
import { project } from "./project.js";
import { REPO } from "./shared-data.js";
import { scoreOf, standIn } from "./stand-in.js";
import { resultOf } from "./verdicts.js";

const read = (file) => readFileSync(join(REPO, file), "utf8");
const blocksIn = (file, language) =>
  [...read(file).matchAll(/^```(\w*)\n(.*?)^```/gms)].filter((match) => match[1] === language).map((match) => match[2]);

/** Stand-ins for what the examples take from elsewhere. The real libraries have slow tests of their own. */
const validate = (value) => (typeof value === "number" ? { value } : { issues: [{ message: "no number" }] });
const SCOPE = {
  ...r,
  z: { number: () => ({ "~standard": { version: 1, vendor: "z", validate } }) },
  toneModel: { score: (text) => (text.includes("Thank") ? 0.9 : 0.1) },
};
const evaluated = (code) => new Function(...Object.keys(SCOPE), `return (${code});`)(...Object.values(SCOPE));

const EXAMPLES = [
  ...read("docs/assertions.md").matchAll(/^\| `((\w+)\(.*)` \| (\w+) \| `(.*)` \| `(.*?)` \|(.*)\|$/gm),
];

for (const [, code, name, kind, passing, failing, asData] of EXAMPLES) {
  test(`the manual's ${name} example`, async (t) => {
    const options = {};
    if (evaluated(code).needsJudge) {
      const server = await standIn(t, ({ body }) => scoreOf(body.messages[1].content.includes("1|Thank") ? 5 : 0));
      process.env.OPENAI_BASE_URL = server.url;
      t.after(() => delete process.env.OPENAI_BASE_URL);
      options.judge = { provider: "openai", model: "stand-in" };
    }
    for (const [given, status] of [
      [passing, "pass"],
      [failing, "fail"],
    ]) {
      const result = await resultOf(
        evaluated(code),
        evaluated(given),
        name.startsWith("max") ? { usage: evaluated(given) } : options,
      );
      assert.deepEqual([result.status, result.kind], [status, kind], result.message);
    }
    const type = SPEC_TYPES[name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)];
    const keys = [...asData.split("with")[0].matchAll(/`(\w+)`/g)].map((match) => match[1]);
    assert.deepEqual(type?.args, asData.includes("not as data") ? undefined : keys);
  });
}

test("the manual has an example of every assertion", () => {
  const others = [
    "Eval",
    "assertOutput",
    "defineSuite",
    "defineTestSuite",
    "diffReports",
    "formatPretty",
    "runSuite",
    "suiteFromSpec",
  ];
  assert.deepEqual([...EXAMPLES.map((match) => match[2]), ...others].sort(), Object.keys(r).sort());
});

const SCHEMA = JSON.parse(read("docs/suite.schema.json"));
const keysOf = (schema) => Object.keys(schema.properties).sort();

test("the schema for editors has exactly the keys that the loader takes", () => {
  const shapes = {
    outputSuite,
    testSuite,
    scoreSuite,
    case: outputCase,
    caseFile,
    command: commandSpec,
    endpoint: httpSpec,
    parse: parseSteps,
    judgeSettings,
  };
  for (const [name, shape] of Object.entries(shapes))
    assert.deepEqual(keysOf(SCHEMA.definitions[name]), [...shape.keys].sort(), name);
  assert.deepEqual(
    Object.fromEntries(
      SCHEMA.definitions.assertion.allOf.map((branch) => [branch.if.properties.type.const, keysOf(branch.then)]),
    ),
    Object.fromEntries(
      Object.entries(SPEC_TYPES).map(([type, { args, options }]) => [type, ["type", ...args, ...options].sort()]),
    ),
  );
});

test("the schema for editors takes the manual's suites, and refuses a slip", async () => {
  const [suite, ...fragments] = blocksIn("docs/data-suites.md", "yaml").map((text) => readYaml(text));
  const fits = async (data) => (await resultOf(r.jsonSchema(SCHEMA), data)).status;
  for (const data of [
    ...fragments.map((part) => ({ ...suite, ...part })),
    [suite],
    readYaml(blocksIn("docs/score.md", "yaml")[0]),
    JSON.parse(read("fixtures/shop/unit.suite.json")),
  ]) {
    assert.equal(await fits(data), "pass", JSON.stringify(data));
  }
  assert.equal(await fits({ ...suite, assertions: [{ type: "contains", txt: "a" }] }), "fail");
});

test("the manual's YAML suite and CSV go through record and run", async (t) => {
  const [[suite], [cases]] = ["yaml", "csv"].map((language) => blocksIn("docs/data-suites.md", language));
  const app =
    'console.log(require("node:fs").readFileSync(0, "utf8").includes("Peru") ? "It is Lima." : "It is Lyon.");';
  const p = project(t, {
    "a.suite.yaml": suite.replace("python3 app.py", "node app.py"),
    "cases.csv": cases,
    "app.py": app,
  });
  await p.expect(0, "record");
  assert.deepEqual(
    (await p.report(1)).results.map(({ status }) => status),
    ["fail", "pass", "pass", "pass"],
  );
});

test("the README's suite goes through record and run", async (t) => {
  const bot = 'export const answer = (_: unknown): string => \'{"answer":"No, sorry.","refund":0}\';';
  const p = project(t, {
    "package.json": { type: "module" },
    "support.suite.ts": blocksIn("README.md", "ts")[0],
    "src/bot.ts": bot,
    "prompts/a.txt": "",
  });
  await p.expect(0, "record", (await standIn(t)).env);
  assert.deepEqual((await p.report(0)).summary, { pass: 5, fail: 0, unevaluable: 0 });
});

test("the first gate goes as its page says", async (t) => {
  const p = project(t, { "package.json": {} });
  const codes = [];
  for (const [, language, block] of read("docs/first-gate.md").matchAll(/^```(\w*)\n(.*?)^```/gms)) {
    if (language === "js") p.write({ [/^\/\/ (.*)/.exec(block)[1]]: block });
    for (const [, words, code] of block.matchAll(/^npx replaygate (.*?) +# exit (\d)/gm))
      codes.push((await p.expect(Number(code), words)).code);
  }
  assert.deepEqual(codes, [0, 0, 0, 3, 0, 1]);
});

const PAGES = [
  "README.md",
  ...readdirSync(join(REPO, "docs"), { recursive: true })
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

test("every command line in the manual and in --help has a command and flags that exist", async () => {
  const commands = await allCommands();
  const inPages = PAGES.flatMap((page) =>
    ["sh", "yaml"]
      .flatMap((language) => blocksIn(page, language))
      .flatMap((block) => block.replaceAll("\\\n", " ").split("\n")),
  ).flatMap((line) =>
    Array.from(line.matchAll(/(?<!#.*|add |http )\breplaygate ([a-z][^#&|>]*)/g), (match) => match[1]),
  );
  const lines = [...inPages, ...Object.values(commands).flatMap(({ examples }) => examples.map(([line]) => line))];
  assert.ok(inPages.length > 30);
  for (const line of lines) {
    const [name, ...words] = wordsOf(line.replace(/\$\{\{.*?\}\}|\s[<|>].*/g, "1"));
    assert.ok(commands[name], line);
    assert.doesNotThrow(() => parseArguments(name, commands[name], words), line);
  }
});

test("every whole suite that the manual gives as data passes the schema", async () => {
  const suites = PAGES.flatMap((page) =>
    ["json", "jsonc", "yaml"].flatMap((language) =>
      blocksIn(page, language)
        .filter((block) => /^(?:\{\s*"name"|name):/m.test(block) && /\b(?:cases|pairs|tasks)"?:/.test(block))
        .map((block) => [page, (language === "yaml" ? readYaml : readJsonc)(block)]),
    ),
  );
  assert.ok(suites.length > 6);
  for (const [page, suite] of suites) {
    const { status, message } = await resultOf(r.jsonSchema(SCHEMA, { draft: "7" }), suite);
    assert.equal(status, "pass", `${page}: ${message}`);
  }
});
