import assert from "node:assert/strict";
import { test } from "node:test";
import { CallError, InputError } from "./basics/errors.js";
import { evaluate } from "./evaluate.js";
import { fail, pass, unevaluable } from "./verdict.js";

const scope = { ports: { relativize: (text) => text }, redactor: { text: (text) => text.replace("secret", "[x]") } };
const gathered = { evidence: { text: "out" } };
const named = (check, kind = "exact") => ({ path: "p", assertion: { kind, check } });
const throwing = (error) => named(() => Promise.reject(error));
const malformed = unevaluable("malformed", "not JSON");

test("a check gets the evidence, the scope and its path, under the host's eye", async () => {
  const watching = { ports: { guardAgainstHang: (what, _scope, action) => ({ ...action(), what }) } };
  const verdict = await evaluate(
    named((...given) => ({ given })),
    gathered,
    watching,
  );
  assert.deepEqual(verdict, { given: [gathered.evidence, watching, "p"], what: "p" });
});

test("evidence that is unevaluable is the verdict, and no fault of the model", async () =>
  assert.deepEqual(await evaluate(named(pass), { evidence: malformed }, scope), malformed));

test("a combination gets the verdict of every part", async () => {
  const parts = [named(() => fail("no")), named(pass)];
  const combination = { path: "all", assertion: { parts, combine: (verdicts) => ({ verdicts }) }, parts };
  assert.deepEqual(await evaluate(combination, gathered, scope), { verdicts: [fail("no"), pass()] });
});

test("what a check throws is a verdict, redacted", async () => {
  assert.deepEqual(
    await evaluate(throwing(new Error("a secret")), gathered, scope),
    unevaluable("threw", "the assertion threw: a [x]"),
  );
  assert.deepEqual(
    await evaluate(throwing(new CallError("late", "timeout")), gathered, scope),
    unevaluable("timeout", "late"),
  );
});

test("so is what it throws at once", async () => {
  const broken = named(() => assert.fail("at once"));
  assert.deepEqual(await evaluate(broken, gathered, scope), unevaluable("threw", "the assertion threw: at once"));
});

test("bad input stops the command", () =>
  assert.rejects(evaluate(throwing(new InputError("no store")), gathered, scope), { message: "no store" }));

test("the gathered evidence has the last word", async () => {
  const check = named(pass);
  const settle = (...given) => ({ given });
  assert.deepEqual(await evaluate(check, { ...gathered, settle }, scope), { given: [check, pass()] });
});

for (const [kind, expected] of [
  ["structural", { ...malformed, isModelsFault: true }],
  ["semantic", malformed],
  ["custom", malformed],
]) {
  test(`what a ${kind} check finds malformed is ${expected.isModelsFault ? "the" : "not the"} model's fault`, async () =>
    assert.deepEqual(
      await evaluate(
        named(() => malformed, kind),
        gathered,
        scope,
      ),
      expected,
    ));
}

test("a check gets its former path, under which its recordings lie", async () => {
  const check = { ...named((_evidence, _scope, path) => ({ path })), formerPath: "old" };
  assert.deepEqual(await evaluate(check, gathered, scope), { path: "old" });
});
