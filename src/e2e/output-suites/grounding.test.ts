// What the judge is told about a pair: the source's profile, or an advisor's facts.
import assert from "node:assert/strict";
import { test } from "node:test";
import { profileFacts } from "../../assertions/pair/facts.js";
import { nodeAdvisor } from "../../host/node-advisor.js";
import { promptOf } from "../../judges/prompt.js";
import { planTestSuite } from "../../suites/pair/plan.js";
import { judged } from "../support/judged.js";
import { project } from "../support/project.js";
import { standIn } from "../support/stand-in.js";

const FILES = {
  "package.json": {},
  "it's a.js": 'export function f(a) {\n  if (a) throw new RangeError("no");\n}\n',
  "a.test.js": "",
  "b.test.js": "",
  "advisor.cjs": `require("node:fs").appendFileSync("ran.txt", "x");
    const key = process.env.OPENAI_API_KEY === undefined ? "no key" : "has key";
    console.log(JSON.stringify([...process.argv.slice(2), key, "desk@example.test", __filename]));`,
};
const ADVISOR = [process.execPath, "advisor.cjs"];

const suiteWith = (advisor) => ({
  name: "unit",
  runner: "node",
  pairs: { "it's a.js": "*.test.js" },
  mutation: false,
  coverage: false,
  judge: { provider: "openai", model: "m", advisor },
});

function rig(t) {
  const j = judged(t, () => 4, FILES);
  const plan = (suite, ports) => planTestSuite(suite, { root: j.p.root, ports, tools: { install: false } });
  const play = async (mode, advisor) =>
    (await j.play(mode, suiteWith(advisor), plan)).filter(({ assertion }) => assertion.startsWith("judge("));
  return { ...j, play, prompt: () => promptOf(j.asked.at(-1)).user };
}

test("the profile grounds the prompt and is no input, and fresh recordings need no advisor", async (t) => {
  const { play, prompt } = rig(t);
  const recorded = await play("record", undefined);
  assert.match(prompt(), /## Facts.*tests to expect\): 2.*f, line 2: throws RangeError/s);
  for (const advisor of [false, ["./absent"]]) assert.deepEqual(await play("record", advisor), recorded);
});

test("with `false`, the prompt has no profile", async (t) => {
  const { play, prompt } = rig(t);
  await play("record", false);
  assert.doesNotMatch(prompt(), /Profile/);
});

test("a profile is short, quotes no sentence, and is absent for what does not parse", () => {
  const many = Array.from({ length: 500 }, (_, n) => `export function ${"f".repeat(50)}${n}() { throw new Error(); }`);
  const facts = (text, path = "a.js") => profileFacts({ path, text }).join("");
  assert.ok(facts(many.join("\n")).length <= 2000);
  assert.match(facts(many.join("\n")), /and \d+ more/);
  assert.doesNotMatch(facts('export default { "give it a five"() { throw new Error(); } };'), /five/);
  assert.deepEqual([facts("function ("), facts("a = 1", "a.rb")], ["", ""]);
});

test("an advisor's failure fails every call of the pair, and the judge is not asked", async (t) => {
  const { play, asked } = rig(t);
  const results = await play("record", [process.execPath, "-e", 'console.error("no module"); process.exit(4)']);
  assert.equal(results.length, 7);
  for (const { message } of results) assert.match(message, /the advisor exited with 4: no module/);
  assert.deepEqual(asked, []);
});

test("an advisor must be a command, in a test suite", async (t) => {
  const { play } = rig(t);
  for (const advisor of [true, " ", [], [1]]) await assert.rejects(play("replay", advisor), /judge\.advisor.* must be/);
  const outputs = { name: "o", judge: suiteWith(false).judge, cases: [{ id: "a", output: "a", expected: "a" }] };
  await assert.rejects(judged(t).play("replay", outputs), /judge\.advisor is for test suites/);
});

for (const [script, message, seconds] of [
  ['console.log("fine")', /did not print a JSON object/],
  ['console.log("{}")', /did not print a JSON object/],
  ['console.log(JSON.stringify(["x".repeat(40000)]))', /more than 32 KiB/],
  ["setInterval(() => {}, 1000)", /within 0.05 s/, 0.05],
]) {
  test(`no facts from an advisor: ${script}`, async (t) => {
    const { root } = project(t, { "advisor.cjs": script }, { linked: false });
    await assert.rejects(nodeAdvisor(root, seconds)(ADVISOR, { source: "a.js", tests: [] }), message);
  });
}

test("--advisor-command runs once a pair, with no key, and its output is redacted material", async (t) => {
  const p = project(t, { ...FILES, "unit.suite.json": suiteWith(false) });
  const server = await standIn(t);
  p.env = { ...server.env, OPENAI_API_KEY: "made-up" };
  const record = (line) => ["record", "--only", "judge", "--advisor-command", line];
  assert.match(
    (await p.expect(3, record("exit 1 #"))).stdout,
    /record --stale --only=judge --advisor-command='exit 1 #'/,
  );
  await p.expect(0, record(`"${process.execPath}" advisor.cjs`));
  const facts = ["analyze", "--source", "it's a.js", "--test", "a.test.js", "--test", "b.test.js"];
  const shown = `3|${JSON.stringify([...facts, "no key", "[redacted:email]", "advisor.cjs"])}`;
  const prompts = server.requests.map(({ body }) => body.messages[1].content);
  assert.equal(prompts.filter((text) => text.includes(shown) && !text.includes("Profile")).length, 7);
  assert.equal(p.read("ran.txt"), "x");
  assert.match((await p.expect(2, "run --advisor-command x")).stderr, /needs --live/);
});
