// The manual's examples, and the schema for editors, against the product.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { SPEC_TYPES } from "../../assertions/from-spec.js";
import { COMMANDS } from "../../cli/command-table.js";
import { parseArguments } from "../../cli/flags/arguments.js";
import { wordsOf } from "../../formats/command-line.js";
import { readJsonc } from "../../formats/jsonc.js";
import { readYaml } from "../../formats/yaml/read.js";
import * as r from "../../index.node.js";
import { scoreSuite } from "../../suites/generated-tests/spec.js";
import { caseFile } from "../../suites/output/case-files.js";
import { commandSpec } from "../../suites/output/external-app.js";
import { httpSpec } from "../../suites/output/http-app.js";
import { outputCase, outputSuite } from "../../suites/output/spec.js";
import { testSuite } from "../../suites/pair/spec.js";
import { REPO } from "../support/shared-data.js";
import { scoreOf, standIn } from "../support/stand-in.js";
import { resultOf } from "../support/verdicts.js";
import { BLOCKS } from "./blocks.js";
import { block, blocksOf, FENCED, linesOf, PAGES, pathOf, read, register } from "./pages.js";

register(
  test,
  BLOCKS.filter(({ isSlow }) => !isSlow),
);

const blocksIn = (page, language) =>
  blocksOf(page)
    .filter((each) => each.language === language)
    .map(({ text }) => text);

/** A line that works on this repository is not run, as it would run the tests or take minutes. What it names must exist. */
function namesWhatExists(line) {
  const [, bench] = /^npm run bench ([\w-]+)/.exec(line) ?? [];
  if (bench) return existsSync(join(REPO, "src/bench", `${bench}.ts`));
  const [, part] = /^node \.ci\/test\.mjs (?:unit|e2e) (\S+)$/.exec(line) ?? [];
  if (part)
    return readdirSync(join(REPO, "src"), { recursive: true }).some(
      (file) => file.includes(part) && file.endsWith(".test.ts"),
    );
  const [, script] = /^npm (?:run )?(\w+)(?: +#| &&|$)/.exec(line) ?? [];
  return script in JSON.parse(read("package.json")).scripts;
}

const isDiagram = ({ language, text }) => language === "" && /^\w+(?: -> [^>\n]+)+\n$/.test(text);

test("every block of the manual has a test", (t) => {
  const counts = { run: 0, "only loaded": 0, "commands of this repository": 0, diagrams: 0 };
  const untested = [];
  for (const page of PAGES) {
    assert.doesNotMatch(
      read(page).replace(FENCED, ""),
      /```|~~~|<pre|\n\n {4}\S/,
      `${page} has a block that is not read`,
    );
    for (const each of blocksOf(page)) {
      const example = BLOCKS.find(({ places }) =>
        places.some(([name, mark]) => pathOf(name) === page && block(name, mark) === each.text),
      );
      if (example) counts[example.reason ? "only loaded" : "run"]++;
      else if (each.language === "sh" && linesOf(each.text).every(namesWhatExists))
        counts["commands of this repository"]++;
      else if (isDiagram(each)) counts.diagrams++;
      else untested.push(`${page}: ${each.text}`);
    }
  }
  assert.deepEqual(untested, [], "Give each of these an entry in one of the lists of docs-blocks.ts.");
  t.diagnostic(JSON.stringify(counts));
});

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
    if (evaluated(code).needsJudge || evaluated(code).model) {
      const embedded = (text) => ({ embedding: text.includes("Thank") ? [1, 0] : [0, 1] });
      const server = await standIn(t, ({ body }) =>
        body.input
          ? { body: { data: body.input.map(embedded) } }
          : scoreOf(body.messages[1].content.includes("1|Thank") ? 5 : 0),
      );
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
        /^max(?!Steps)/.test(name) ? { usage: evaluated(given) } : options,
      );
      assert.deepEqual([result.status, result.kind], [status, kind], result.message);
    }
    const type = SPEC_TYPES[name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)];
    const keys = [...asData.split("with")[0].matchAll(/`(\w+)`/g)].map((match) => match[1]);
    assert.deepEqual(type && Object.keys(type.args), /not as data|the key/.test(asData) ? undefined : keys);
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
    "replayed",
    "runSuite",
    // It needs a baseline, which the examples do not have. what-changed.test.ts runs it.
    "snapshot",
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
  };
  for (const [name, shape] of Object.entries(shapes))
    assert.deepEqual(keysOf(SCHEMA.definitions[name]), [...shape.keys].sort(), name);
  assert.deepEqual(keysOf(SCHEMA.definitions.parse), keysOf(outputSuite.members.parse.schema));
  assert.deepEqual(keysOf(SCHEMA.definitions.judgeSettings), keysOf(outputSuite.members.judge.schema));
  assert.deepEqual(
    Object.fromEntries(
      SCHEMA.definitions.assertion.allOf.map((branch) => [branch.if.properties.type.const, keysOf(branch.then)]),
    ),
    Object.fromEntries(
      Object.entries(SPEC_TYPES).map(([type, { args, options }]) => [
        type,
        ["type", "at", ...Object.keys({ ...args, ...options })].sort(),
      ]),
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

test("every command line in the manual and in --help has a command and flags that exist", async () => {
  const commands = COMMANDS;
  const inPages = PAGES.flatMap((page) =>
    ["sh", "yaml"]
      .flatMap((language) => blocksIn(page, language))
      .flatMap((block) => block.replaceAll("\\\n", " ").split("\n")),
  ).flatMap((line) =>
    Array.from(line.matchAll(/(?<!#.*|add |http )\breplaygate ([a-z][^#&|>]*)/g), (match) => match[1]),
  );
  const inProse = PAGES.flatMap(
    (page) =>
      read(page)
        .replace(FENCED, "")
        .match(/(?<=`)[^`\n]+(?=`)/g) ?? [],
  )
    .map((span) => /^(?:npx )?replaygate ([a-z].*)|^([a-z-]+ --.*)/.exec(span))
    .flatMap((match) => match?.[1] ?? (match && match[2].split(" ")[0] in commands ? match[2] : []))
    .map((line) => line.replace(/(--(?:include|shard|base|ci))(?= --|$)/, "$1 A"));
  const lines = [
    ...inPages,
    ...inProse,
    ...Object.values(commands).flatMap(({ examples }) => examples.map(([line]) => line)),
  ];
  assert.ok(inPages.length > 30 && inProse.length > 30);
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
