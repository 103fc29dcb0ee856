import assert from "node:assert/strict";
import { test } from "node:test";
import { evalProject, evalText } from "../../e2e/support/eval-project.js";
import { warningsOf } from "../../features/lint/lint.js";
import { readEvalMarkdown } from "../../formats/agents/eval-markdown.js";
import { openProject } from "../../project/open.js";

const F = "```";
const ACT = `## Act\n${F}prompt\nGo.\n${F}\n`;
const ASSERT = `## Assert\n${F}yaml\ncontains: x\n${F}\n`;
const read = (text) => readEvalMarkdown(text, new Map(), ["contains"]);

test("the forms that an eval can take", () => {
  const prompt = (act) => read(`## act\n${act}\n`).prompt;
  assert.equal(prompt("Do this.\n\n### Then\nThat."), "Do this.\n\n### Then\nThat.");
  assert.equal(prompt("> No prompt is needed."), undefined);
  assert.equal(prompt(`> A note.\n${F}prompt\n> Go.\n${F}`), "> Go.");
  assert.equal(prompt(`${F}yaml\nprompt: Go.\n${F}`), "Go.");
  assert.equal(
    prompt(`${F}prompt\n## Not a section\n${F}js\nx\n${F}\nEnd.\n${F}`),
    `## Not a section\n${F}js\nx\n${F}\nEnd.`,
  );
  assert.equal(prompt(`${F}\`prompt\n${F}\nx\n${F}\n${F}\``), `${F}\nx\n${F}`);
  assert.deepEqual(read(`# Plans: a move!\r\n> In short.\r\n## Notes\r\n${F}yaml\r\na: 1\r\n${F}\r\n`), {
    name: "plans-a-move",
    summary: "In short.",
  });
  assert.deepEqual(read(`## Assert\n${F}judge\nB\n${F}\n${F}json\n{"judge": {"criteria": "A"}}\n${F}`).assert, {
    judge: [{ criteria: "A" }, { criteria: "B" }],
  });
  const criteria = `Has\n${F}\ncode\n${F}\n`;
  const block = `judge:\n  criteria: |\n${criteria.replace(/^(?=.)/gm, "    ")}`;
  assert.equal(read(`## Assert\n${F}yaml\n${block}${F}`).assert.judge.criteria, criteria);
});

const BAD = [
  ["---\nname: a\n", 1, /front matter is never closed/],
  ["---\nname: a\ntagz: [x]\n---\n", 3, /unknown key "tagz". Did you mean "tags"/],
  ["---\nname: a\n  b: [\n---\n", 3, /./],
  ["---\nprompt: a\n---\n", 2, /under "## Act"/],
  [`---\nkind: agent\n---\n${ACT}${ASSERT}`, 2, /needs a target/],
  [`---\nname: a\ntarget: b\n---\n${ACT}${ASSERT}`, 3, /needs a kind/],
  [`---\nkind: agent\ntarget: b\n---\n${ASSERT}`, 2, /needs a prompt/],
  [`# A\n${ACT}`, 1, /would check nothing/],
  [`${ACT}## Assert\nIt works.\n`, 5, /would check nothing/],
  [`${ACT}${ASSERT}${ASSERT}`, 9, /appears twice/],
  [`${ACT}${ASSERT}${F}yaml\ncontains: y\n${F}\n`, 9, /second yaml fence/],
  [`${ACT}${ASSERT}${F}\ncontains: y\n${F}\n`, 9, /would not be read/],
  [`${ACT}${ASSERT}${ASSERT.replace("Assert", "Assertions 2")}`, 9, /Did you mean "## Assert"/],
  [`# A\n#${ACT}#${ASSERT}`, 3, /Put it under "## Act"/],
  [`## Description\nA\n#${ACT}#${ASSERT}`, 1, /"### Act" below would not be read/],
  [`${ACT}${ASSERT}${ASSERT.replace("Assert", "Checks")}`, 9, /"Checks" would not be read/],
  [ASSERT.replace("Assert", "Checks"), 1, /Did you mean "## Assert"/],
  [`${ACT}${ASSERT}${ASSERT.replace("Assert", "More for the reviewer")}`, 10, /this fence would not be read/],
  [`# A\n${F}yaml\nmust: x\n${F}\n`, 2, /this fence would not be read/],
  [`# A\n## Description\n${F}\nnot_contains: x\n${F}\n${ACT}${ASSERT}`, 3, /this fence would not be read/],
  ["# A\n\n<prompt>\nGo.\n</prompt>\n<expected>\nx\n</expected>\n", 3, /another tool's format/],
  ["# A\n## Prompt\nGo.\n## Expected\nx\n", 2, /Did you mean "## Act"/],
  [`${ACT}${ASSERT}not_contains: y\n`, 9, /this line would not be read/],
  ["# A\n## Assert\n- It mentions x.\n", 3, /this list would not be read/],
  [`## Act\nSum this up:\n\n> A text.\n${ASSERT}`, 4, /left out of the prompt/],
  [`## Act\n> A text.\n\nSum that up.\n${ASSERT}`, 2, /left out of the prompt/],
  [evalText("json_path: { query: zip, equals: 02134 }"), 11, /02134 would be read as the number 2134/],
  [`## Act\n${F}prompt\nGo.\n${ASSERT}`, 2, /never closed/],
  [`## Act\n${F}yaml\nprompt: a\ntimout: 1\n${F}\n${ASSERT}`, 4, /Did you mean "timeout"/],
  [ASSERT, 3, /has no prompt/],
  [evalText("contains: x\nfile:\n  exists: a"), 12, /unknown key "file". Did you mean "files"/],
  [evalText("contains:\n  - x\n  - text: y\n    ignorecase: true"), 14, /Did you mean "ignore_case"/],
  [evalText("contains:\n  - path: a"), 12, /exactly one of text, all and any/],
  [evalText("contains: { all: [] }"), 11, /is empty/],
  [evalText("contains: a\ncontains: b"), 12, /appears twice/],
  [evalText("matches: '('"), 11, /not a regular expression/],
  [evalText("glob_count: { pattern: a }"), 11, /no limit/],
  [evalText("glob_count: { pattern: a, min: 0 }"), 11, /cannot fail/],
  [evalText("files: { absent: '!(a).md' }"), 11, /not a glob that is understood/],
  [evalText("files: { exists: ../a }"), 11, /leads outside/],
  [evalText("tokens: {}"), 11, /no limit/],
  [evalText("tools: { args_contain: { name: a } }"), 11, /no text/],
  [evalText("asserts:\n  - kind: contain"), 12, /Did you mean "contains"/],
  [evalText("judge:\n  criteria: a\n  threshold: 7"), 13, /from 0 to 1/],
  [evalText(`judge:\n  criteria: a\n  treshold: 1\n${F}\n${F}judge\nb`), 13, /Did you mean "threshold"/],
  [evalText("contains: x\nmetrics:\n  - name: a\n    value: $judge.score"), 14, /no such judge/],
  [evalText("contains: x\nmetrics: { name: a, value: $token.total }"), 12, /Did you mean "\$tokens.total"/],
  [evalText("contains: x", { setup: "files:\n  - nothing.txt" }), 7, /matches no file/],
  [evalText("contains: x", { setup: "files: ../../a" }), 6, /outside the project/],
  [evalText("contains: x", { setup: "files: /etc/hostname" }), 6, /outside the project/],
  [evalText("contains: x", { setup: "files: { copy: ../package.json, dest: ../up }" }), 6, /leads outside/],
  [evalText("contains: x", { setup: "files: ../*/agents/*" }), 6, /two files to twin.agent.md/],
  [evalText("contains: x", { front: { kind: "agent", target: "twin" } }), 2, /a\/agents\/twin.agent.md, b\//],
];

test("a malformed eval names its file and line", async (t) => {
  const p = evalProject(t, {}, { "a/agents/twin.agent.md": "", "b/agents/twin.agent.md": "" });
  for (const [text, line, message] of BAD) {
    p.write({ "evals/bad.eval.md": text });
    await assert.rejects(
      p.run(),
      { code: "REPLAYGATE_INPUT", message: new RegExp(`^evals/bad.eval.md:${line}: .*${message.source}`) },
      text,
    );
  }
  p.write({
    "evals/bad.eval.md": evalText("contains: x", { front: { kind: "agent", target: "b/agents/twin.agent.md" } }),
  });
  assert.equal((await p.record()).exitCode, 0);
});

test("the nearest settings win, and a fault in them has its own file and line", async (t) => {
  const p = evalProject(t, { answer: "far" }, { "evals/evals.config.yaml": "runner: { script: { answer: near } }\n" });
  p.set("contains: [far, near, own]");
  await p.record();
  assert.deepEqual(Object.values(await p.verdicts()), ["fail", "pass", "fail"]);
  p.set("contains: [far, near, own]", { front: { runner: { script: { answer: "own" } } } });
  await p.record();
  assert.deepEqual(Object.values(await p.verdicts()), ["fail", "fail", "pass"]);
  p.write({ "evals/evals.config.yaml": "runner: claude\nalow: []\n" });
  await assert.rejects(p.run(), { message: /^evals\/evals.config.yaml:2: unknown key "alow"/ });
});

test("every export of a code file counts, and another tool's file is not imported", async (t) => {
  const header =
    'import { Eval } from "replaygate";\nconst made = (name) => new Eval(name).expectFile("package.json");\n';
  const p = evalProject(
    t,
    {},
    {
      "a.eval.js": `${header}export const one = made("one").build(), again = one;\nexport default [made("two")];`,
      "b.eval.js": 'import { Eval } from "braintrust";\nEval("paid", {});',
    },
  );
  assert.deepEqual(
    (await p.run()).suites.map(({ name }) => name),
    ["one", "two"],
  );
  p.write({ "c.eval.js": `${header}export default made("three")\n  .expectGlobCount("a", { mn: 1 })\n  .build();` });
  p.write({ "d.eval.js": header });
  await assert.rejects(p.run(), { message: /^c.eval.js:4: .*unknown key "mn".*\nd.eval.js:1: it exports no eval/ });
});

test("lint warns where an agent that did nothing would pass", async (t) => {
  const p = evalProject(t, {}, { "evals/in.txt": "" }, { runner: "claude" });
  async function warnings(checks) {
    p.set(checks, { setup: { files: "in.txt" } });
    const { suites, ports } = await openProject(p.root, {}, { mayMerge: false });
    return (await warningsOf(suites[0].plan, ports)).join();
  }
  assert.match(await warnings({ files: { exists: "in.txt" }, tokens: { max_total: 9 } }), /did nothing would pass/);
  assert.equal(await warnings({ files: { exists: "out.txt" } }), "");
});
