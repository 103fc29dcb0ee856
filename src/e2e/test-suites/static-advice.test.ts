import assert from "node:assert/strict";
import { test } from "node:test";
import { gitProject } from "../support/git-project.js";
import { CART, CART_TEST, resultNamed } from "../support/small-library.js";

const SMOKE = 'test("takes a member", () => { total(1, true); });\n';
const EMPTY = 'test("rounds", () => {});\n';
const FORBID = "--base main --forbid-weakening";

const suite = (more = {}) => ({ name: "unit", pairs: "auto", mutation: false, coverage: false, ...more });

/** A branch off an accepted baseline. `error-paths` has a finding from the start. */
async function branched(t, files = {}) {
  const app = gitProject(t, {
    "package.json": { type: "module" },
    "src/cart.js": CART,
    "src/money.js": "export const round = (n) => Math.round(n);\n",
    "test/cart.test.js": CART_TEST,
    "unit.suite.json": suite(),
    ...files,
  });
  async function change(more) {
    app.write(more);
    await app.expect(0, "record");
  }
  await change({});
  await app.expect(0, "run --update-baseline");
  app.commit();
  app.git("switch --quiet --create work");
  return { app, change };
}

test("advice is shown and blocks nothing, also under --strict and --base, while an empty test blocks", async (t) => {
  const { app, change } = await branched(t, {
    "unit.suite.json": suite({ metrics: { sound: { value: "pass-rate" } } }),
  });
  await app.expect(0, "run --strict");
  await change({ "test/cart.test.js": CART_TEST + SMOKE });
  const { stdout } = await app.expect(0, `run --strict ${FORBID}`);
  assert.match(stdout, /Advisory.*advice: test "takes a member" asserts nothing/s);
  assert.deepEqual((await app.report(0, FORBID)).base.weakenings, []);
  await app.expect(0, "run --update-baseline");
  await app.expect(0, `run ${FORBID}`);

  await change({ "test/cart.test.js": CART_TEST + SMOKE + EMPTY });
  assert.match((await app.expect(1, "run")).stdout, /test "rounds" asserts nothing/);
});

test("accepted advice blocks once its test is emptied, and accepting that needs a reason", async (t) => {
  const { app, change } = await branched(t, { "test/cart.test.js": CART_TEST + SMOKE });
  app.write({ "unit.suite.json": suite({ blockOn: ["*"] }) });
  await app.expect(0, "run");
  await change({ "unit.suite.json": suite(), "test/cart.test.js": `${CART_TEST}test("takes a member", () => {});\n` });
  assert.match((await app.expect(1, "run")).stdout, /test "takes a member" asserts nothing/);
  await app.expect(0, "run --update-baseline");
  await app.expect(1, `run ${FORBID}`);
});

test("new advice does not block beside a known finding that would", async (t) => {
  const { app, change } = await branched(t, { "test/cart.test.js": CART_TEST + EMPTY });
  await change({ "test/cart.test.js": CART_TEST + EMPTY + SMOKE });
  assert.equal(resultNamed(await app.report(0, FORBID), "every-test-asserts").findings.length, 2);
  await app.expect(1, "run --strict");
});

test("blockOn makes advice block, and dropping it is a weakening", async (t) => {
  const { app, change } = await branched(t, { "unit.suite.json": suite({ blockOn: ["every-test-*", "error-paths"] }) });
  await app.expect(1, "run --strict");
  await change({ "test/cart.test.js": CART_TEST + SMOKE });
  await app.expect(1, "run");

  await change({ "test/cart.test.js": CART_TEST, "unit.suite.json": suite() });
  const { weakenings } = (await app.report(1, FORBID)).base;
  assert.deepEqual(
    weakenings.map(({ assertion, change }) => `${assertion} ${change}`),
    ["error-paths excused", "every-test-asserts excused"],
  );
  await app.expect(0, ["run", "--update-baseline", "--base", "main", "--reason", "too many false alarms"]);
  await app.expect(0, `run ${FORBID}`);
});

test("a suite's code cannot drop blockOn unseen through another file", async (t) => {
  const code = `import { blockOn } from "./rules.js"; export default { ...${JSON.stringify(suite({ name: "code" }))}, blockOn };`;
  const { app } = await branched(t, { "code.suite.js": code, "rules.js": 'export const blockOn = ["no-sleeps"];' });
  app.write({ "rules.js": "export const blockOn = [];" });
  assert.deepEqual(
    (await app.report(1, FORBID)).base.weakenings.map(({ assertion }) => assertion),
    ["no-sleeps"],
  );
});

test("advisory is no weakening where it names what was advice already, and blockOn must name something", async (t) => {
  const { app } = await branched(t);
  app.write({ "unit.suite.json": suite({ advisory: ["heuristic"] }) });
  assert.deepEqual((await app.report(0, FORBID)).base.weakenings, []);
  app.write({ "unit.suite.json": suite({ advisory: ["every-test-asserts"] }) });
  await app.expect(1, `run ${FORBID}`);
  app.write({ "unit.suite.json": suite({ blockOn: ["no-sleep"] }) });
  assert.match((await app.expect(2, "run")).stderr, /blockOn.*"no-sleep" matches no static criterion.*no-sleeps/);
});
