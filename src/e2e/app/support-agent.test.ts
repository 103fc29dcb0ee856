// The gate on a whole agent, from its committed recordings. No `run` here has a key, and the suite has no `dependsOn`.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gitIn, withGit } from "../support/git-project.js";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";

function supportAgent(t) {
  const p = project(t, {}, { fixture: "support" });
  return Object.assign(p, {
    /** Gives each assertion's message that is no pass, less its advice, with the cases that have it. */
    async open(code, env = {}) {
      const cases = {};
      for (const { status, message, case: id } of (await p.report(code, "", env)).results) {
        const cause = message?.replace(/\. Run: .*/, "");
        if (status !== "pass") cases[cause] = [...new Set([...(cases[cause] ?? []), id])].sort();
      }
      return cases;
    },
    /** Records, and gives the question of each request that reached the model. */
    async record() {
      const model = await (await import(pathToFileURL(p.path("scripted-model.mjs")).href)).scriptedModel();
      await p.expect(0, "record", model.env);
      return model.questions.sort();
    },
  });
}

const FAULTS = [
  ["a changed prompt builder", "src/prompt.mjs", "...RULES, facts", "facts", 3, /system message of request 1 changed/],
  ["a broken tool that the model reads", "src/tools.mjs", "ORDERS[id].status", '"lost"', 3, /lookup_order.* request 2/],
  ["a broken tool that the customer reads", "src/tools.mjs", "price - discount", "price", 1, /200 euros/],
  ["post-processing that throws", "src/agent.mjs", ".trim()", ".strip()", 3, /the app threw: .*strip/],
  ["another model", "src/agent.mjs", '"scripted-support"', '"cheaper"', 3, /the model of request 1 changed/],
] as const;

const A_YEAR_LATER = `const { now } = Date;
Date.now = () => now() + 366 * 864e5;
globalThis.Date = new Proxy(Date, {
  construct: (real, given, target) => Reflect.construct(real, given.length > 0 ? given : [now() + 366 * 864e5], target),
});`;

describe("the support agent", { concurrency: 2 }, () => {
  for (const [fault, file, from, to, code, message] of FAULTS) {
    test(`${fault} exits ${code}`, async (t) => {
      const p = supportAgent(t);
      p.edit(file, from, to);
      const causes = Object.keys(await p.open(code));
      assert.equal(causes.length, 1);
      assert.match(causes[0], message);
    });
  }

  test("a replayed app's output is shown against the stored one", async (t) => {
    const p = supportAgent(t);
    p.edit("src/tools.mjs", "price - discount", "price");
    assert.match((await p.expect(1, "run")).stdout, /changed since the recording:\n +- .*\n +\+ /);
  });

  test("audit finds the suite strong, and weak where it only searches the whole output", async (t) => {
    const p = supportAgent(t);
    const audit = async (code) => JSON.parse((await p.expect(code, "audit --min 90 --format json")).stdout);
    const missed = ({ damages }) => [
      ...new Set(damages.flatMap(({ damage, missed }) => (missed.length ? damage : []))),
    ];
    const strong = await audit(0);
    assert.deepEqual(strong.summary, { tried: 170, noticed: 167 });
    // One case only bans a refund, and says nothing of its other calls.
    assert.deepEqual(missed(strong), ["swap-context", "extra-tool-call", "drop-tool-call"]);

    const searchesOnly = `const search = ({ aimed }) => (aimed?.assertion.id.startsWith("contains") ? aimed.assertion : []);
      const cases = suite.cases.map((each) => ({ ...each, assertions: each.assertions.flatMap(search) }));
      export default { ...suite, assertions: [], cases };`;
    p.edit("support.suite.mjs", "export default", "const suite =");
    p.edit("support.suite.mjs", /$/, searchesOnly);
    const weak = await audit(1);
    assert.ok(weak.score < 0.6, JSON.stringify(weak.summary));
    for (const damage of ["context-only", "drop-field", "empty-context", "reverse-context", "wrong-citation"])
      assert.ok(missed(weak).includes(damage), damage);
    t.diagnostic(JSON.stringify(weak.summary));
  });

  test("moving the client into a package passes, and an upgrade that breaks every call exits 3", async (t) => {
    const p = supportAgent(t);
    const manifest = (version) => ({ "node_modules/chat/package.json": { version, exports: "./index.mjs" } });
    p.write({ ...manifest("1.0.0"), "node_modules/chat/index.mjs": p.read("src/chat.mjs") });
    p.remove("src/chat.mjs");
    p.edit("src/agent.mjs", "./chat.mjs", "chat");
    assert.deepEqual(await p.open(0), {});
    p.write(manifest("2.0.0"));
    p.edit("node_modules/chat/index.mjs", "chat(request, { signal, onText })", "chat({ request, signal, onText })");
    assert.equal(Object.values(await p.open(3)).flat().length, 7);
  });

  test("branches that refactor code or edit different pages pay only for their cases, and merge", async (t) => {
    const p = withGit(supportAgent(t));
    p.commit();
    const recorded = p.store();

    p.git("switch --quiet --create refactor");
    p.edit("src/agent.mjs", /MOST_TURNS/g, "TURN_LIMIT");
    p.edit("src/agent.mjs", "const tidy", "// The chat window shows no Markdown.\nconst tidy");
    p.edit("src/retrieve.mjs", "wanted.filter((word) => words.has(word)).length", "overlap(wanted, words)");
    p.edit("src/retrieve.mjs", /$/, "const overlap = (list, set) => list.reduce((n, word) => n + set.has(word), 0);\n");
    assert.deepEqual(await p.open(0), {});
    assert.deepEqual([await p.record(), p.store()], [[], recorded]);
    p.edit("knowledge/warranty.md", "5 years", "6 years");
    assert.deepEqual(await p.record(), ["Is a broken zip under warranty?"]);
    p.commit();

    p.git("switch --quiet main");
    p.edit("src/tools.mjs", /ORDERS/g, "ORDERS_BY_ID");
    p.edit("knowledge/shipping.md", "3 to 5", "2 to 4");
    assert.deepEqual(await p.open(3), {
      "recording is stale (the system message of request 1 changed)": ["free-shipping", "norway"],
    });
    assert.deepEqual(await p.record(), ["Do you ship to Norway?", "Is shipping ever free?"]);
    p.commit();
    p.git("merge --quiet --no-edit refactor");

    // The prompt has the day of its recording and a fresh UUID. The clone replays it on another day, in another zone.
    const clone = Object.assign(project(t, {}, { linked: false }), { bin: p.bin });
    gitIn(clone.root)(["clone", "--quiet", p.root, "."]);
    clone.link("replaygate", REPO);
    clone.write({ "later.cjs": A_YEAR_LATER });
    const later = { NODE_OPTIONS: "--require ./later.cjs", TZ: "Pacific/Kiritimati" };
    const [theirs, ours] = await Promise.all([clone.report(0, "", later), p.report(0)]);
    assert.deepEqual([theirs.results, theirs.notes], [ours.results, []]);
  });
});
