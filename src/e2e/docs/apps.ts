// The manual's examples of replaying an app.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { readYaml } from "../../formats/yaml/read.js";
import { appProject } from "../app/app-project.js";
import { project } from "../support/project.js";
import { standIn } from "../support/stand-in.js";
import { assertShows, linesOf, program, runs, shell, shellEnvironment, swap } from "./pages.js";

const PAGE = "replaying-the-app";

/** Runs the first of two lines with the support agent's scripted model, and the second with no key. */
async function recordThenReplay(t, files, lines) {
  const p = project(t, files, { fixture: "support" });
  p.remove(".m2aitestkit");
  p.write({ "package.json": {} });
  const model = await (await import(pathToFileURL(p.path("scripted-model.mjs")).href)).scriptedModel();
  const [record, replay] = linesOf(lines);
  p.env = model.env;
  await shell(p, record);
  p.env = {};
  await shell(p, replay);
  return { p, model };
}

export const APPS = [
  runs(PAGE, ["// support.suite.mjs", "npx replaygate record", "2 cases:"], async (t, suite, lines, stale) => {
    const { p } = await recordThenReplay(t, { "support.suite.mjs": suite }, lines);
    assert.deepEqual((await p.report(0)).summary, { pass: 2, fail: 0, unevaluable: 0 });
    p.edit("src/prompt.mjs", "brief", "kind");
    assertShows((await p.expect(3, "run")).stdout, stale);
  }),

  runs(PAGE, ["env: {", "cannot be replayed", "services: {"], async (t, env, notice, services) => {
    const search = await standIn(t, () => ({ body: "found" }));
    const app = `export const answer = async () => ask(process.env.TONE + (await (await fetch("${search.url}")).text()));`;
    const p = await appProject(t, app, { keys: env, cases: ["refund"] });
    assertShows((await p.record()).printed, swap(notice, "support:", "bot:").replace(/\.\n$/, ""));
    p.edit("bot.suite.js", "env:", `${swap(services, "search.shop.example", new URL(search.url).host)} env:`);
    await p.record();
    await p.expect(0, "run");
    assert.equal(p.model.requests.at(-1).body.messages[0].content, "brieffound");
    assert.equal(p.stored("refund").exchanges.length, 2);
  }),

  runs(PAGE, ['recorded("order"'], async (t, run) => {
    const p = await appProject(t, "export const answer = (question, { status }) => ask(question + status);");
    const suite = (find) => `import { answer } from "./app.js"; const db = { orders: { find: ${find} } };
      export default { name: "bot", ${run} cases: [{ id: "a", input: { id: 7, question: "Is it " }, expected: "said Is it sent" }] };`;
    p.write({ "bot.suite.js": suite('() => ({ status: "sent" })') });
    await p.record();
    p.write({ "bot.suite.js": suite("undefined") });
    await p.expect(0, "run");
  }),

  // Its `python3` is Node. python-sdks.slow.test.ts has the real one.
  runs(PAGE, ["replay: app"], async (t, keys) => {
    const p = await appProject(t, 'console.log(await ask("hello"));');
    p.remove("bot.suite.js");
    p.write({
      "app.py": "",
      "a.suite.json": { name: "a", ...readYaml(keys), cases: [{ id: "a", expected: "said hello" }] },
    });
    shellEnvironment(p);
    program(p.path("../programs/python3"), `exec '${process.execPath}' app.js`);
    await p.record();
    p.edit("app.js", '"hello")', '"hello") + "!"');
    await p.expect(1, "run");
  }),

  runs(PAGE, ["await replayed(", "REPLAYGATE_RECORD=1"], async (t, test, lines) => {
    const { p, model } = await recordThenReplay(t, { "agent.test.mjs": test }, lines);
    p.edit("src/tools.mjs", "price - discount", "price");
    await shell(p, linesOf(lines)[1], 1);
    assert.equal(model.questions.length, 2);
  }),
];
