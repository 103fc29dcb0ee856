import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../e2e/support/memory-ports.js";
import {
  guardAgainstHang,
  hashAssertion,
  leafChecks,
  nameAssertions,
  scoreRulesOf,
  withinTimeout,
} from "./assertion.js";

const hide = (id) => id.replace("secret", "[x]");
const redactor = { name: hide, formerName: hide };
const pathsOf = (named) => named.map(({ path }) => path);

test("a promise gets the suite's timeout", async (t) => {
  const late = t.mock.fn();
  const deadline = t.mock.fn((_, expire) => expire());
  await assert.rejects(withinTimeout("run()", { ports: { deadline }, timeout: 2 }, new Promise(() => {}), late), {
    message: "run() gave no answer within 2 s",
  });
  assert.deepEqual([deadline.mock.calls[0].arguments[0], late.mock.callCount()], [2000, 1]);
});

test("an action runs under the host's eye, where there is one", () => {
  assert.equal(
    guardAgainstHang("check", { ports: {} }, () => 7),
    7,
  );
  const scope = { ports: { guardAgainstHang: (what, given, action) => [what, given, action()] } };
  assert.deepEqual(
    guardAgainstHang("check", scope, () => 7),
    ["check", scope, 7],
  );
});

test("a repeated id takes a suffix", () => {
  const named = nameAssertions(
    ["a", "b", "a", "a#3", "a"].map((id) => ({ id })),
    redactor,
  );
  assert.deepEqual(pathsOf(named), ["a", "b", "a#2", "a#3", "a#4"]);
});

test("an id is redacted, and cut to 120 characters", () => {
  const named = nameAssertions(
    ["has(secret)", "x".repeat(120), "y".repeat(121)].map((id) => ({ id })),
    redactor,
  );
  assert.deepEqual(pathsOf(named), ["has([x])", "x".repeat(120), `${"y".repeat(119)}…`]);
});

test("the parts of a combination are named after the case's own assertions, at any depth", () => {
  const judge = { id: "judge" };
  const not = { id: "not", parts: [judge] };
  const any = { id: "any", parts: [not, judge] };
  const named = nameAssertions([any, judge], redactor);
  assert.deepEqual(named, [
    {
      path: "any",
      assertion: any,
      parts: [
        { path: "not", assertion: not, parts: [{ path: "judge#3", assertion: judge }] },
        { path: "judge#2", assertion: judge },
      ],
    },
    { path: "judge", assertion: judge },
  ]);
  assert.deepEqual(pathsOf(named.flatMap(leafChecks)), ["judge#3", "judge#2", "judge"]);
});

test("an assertion's hash covers its id, parameters and tolerance, and nothing else", () => {
  const ports = memoryPorts();
  assert.equal(
    hashAssertion(ports, { id: "a", kind: "rule", params: [/x/], tolerance: 2 }),
    ports.sha256('{"id":"a","params":[{"$RegExp":"/x/"}],"tolerance":2}').slice(0, 12),
  );
});

for (const [name, assertion, rules] of [
  ["a judge has a tolerance of one point", { kind: "semantic" }, { tolerance: 0.2 }],
  ["a judge keeps its own tolerance", { kind: "semantic", tolerance: 0 }, { tolerance: 0 }],
  ["a combination of judges has no tolerance", { kind: "semantic", parts: [] }, {}],
  [
    "another assertion has none, and may tolerate a flip",
    { kind: "rule", toleratesFlip: true },
    { toleratesFlip: true },
  ],
]) {
  test(name, () => assert.deepEqual(scoreRulesOf(assertion), rules));
}

test("an assertion has a former path only where the first revision of redaction gave another", () => {
  const named = nameAssertions(
    ["a secret", "a [x]", "b"].map((id) => ({ id })),
    { name: hide, formerName: String },
  );
  assert.deepEqual(
    named.map(({ assertion: _assertion, ...paths }) => paths),
    [{ path: "a [x]", formerPath: "a secret" }, { path: "a [x]#2", formerPath: "a [x]" }, { path: "b" }],
  );
});
