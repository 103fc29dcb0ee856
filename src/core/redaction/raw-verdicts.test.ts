import assert from "node:assert/strict";
import { test } from "node:test";
import { memoryPorts } from "../../e2e/support/memory-ports.js";
import { hashAssertion } from "../assertion.js";
import { fail, pass, unevaluable } from "../verdict.js";
import { compareWithRaw, restoreVerdict, withoutEdited } from "./raw-verdicts.js";

const ports = memoryPorts();
const hide = (text) => text.replace("secret", "[x]");
const scope = { ports, redactor: { text: hide, name: hide }, howToRecord: "Record it." };
const short = (text) => ports.sha256(text).slice(0, 12);
const checkOf = (more, path = "p") => ({
  path,
  assertion: { id: "a", kind: "rule", check: ({ verdict }) => verdict, ...more },
});
const keyOf = (path) => short(`${path}\n${hashAssertion(ports, { id: "a" })}`);
const KEY = keyOf("p");
const WITHHELD = "on the output before redaction (the message is not stored)";
const found = (...ids) => ({ status: "fail", findings: ids.map((id) => ({ id, message: "words" })) });
const outlined = (...ids) => ({
  status: "fail",
  findings: ids
    .map(short)
    .sort()
    .map((id) => ({ id, message: `a finding ${WITHHELD}` })),
});
const listing = (...findings) => ({ status: "fail", message: "all", findings });
const said = (id, more) => ({ id, message: `has ${id}`, ...more });
const unsaid = (id, more) => ({ id, message: `a finding ${WITHHELD}`, ...more });
const bare = (...findings) => ({ status: "fail", findings });
const scoring = (score) => ({ status: "pass", score });
const items = (...each) => ({ status: "pass", each });
const compare = (checks, raw, redacted) =>
  compareWithRaw(
    checks,
    { raw: { verdict: raw }, redacted: { verdict: redacted }, sameShape: true, reached: "r" },
    scope,
  );

const COMPARED = [
  ["items that differ only in words agree", {}, items(pass(), fail("one")), items(pass(), fail("two")), undefined],
  [
    "one item that differs keeps them all, without their places or the words that quote",
    {},
    { ...fail("whole"), places: ["secret"], each: [pass(), fail("a secret"), fail('"a"')] },
    items(pass(), pass(), fail("no")),
    [items(pass(), fail("a [x]"), fail(`fail ${WITHHELD}`)), items(pass(), pass(), { status: "fail" })],
  ],
  ["another number of items differs", {}, items(pass()), items(pass(), pass()), [items(pass()), items(pass(), pass())]],
  ["items differ from a verdict that has none", {}, items(pass()), pass(), [items(pass()), pass()]],
  [
    "a user's findings on an item are kept as hashes",
    { kind: "custom" },
    items(found("a")),
    items(found("b")),
    [items(outlined("a")), items(outlined("b"))],
  ],
  [
    "a leak that only an item's markers show is that item's",
    { reads: "markers" },
    items(pass(), fail("raw")),
    items(fail("marked"), pass()),
    [items(fail("marked"), fail("raw")), items({ status: "fail" }, pass())],
  ],
  [
    "a leak that the markers show in no one item is that of each",
    { reads: "markers" },
    items(pass()),
    fail("marked"),
    [items(fail("marked")), { status: "fail" }],
  ],
  ["verdicts that differ only in words agree", {}, fail("one"), fail("two"), undefined],
  ["two unevaluable verdicts agree", {}, unevaluable("threw", "one"), unevaluable("timeout", "two"), undefined],
  ...["call-failed", "timeout"].map((cause) => [
    `a ${cause} on both sides is kept`,
    {},
    unevaluable(cause, "one"),
    unevaluable(cause, "two"),
    [unevaluable(cause, "one"), unevaluable(cause, `no verdict ${WITHHELD}`)],
  ]),
  ["findings agree in any order", {}, found("a", "b"), found("b", "a"), undefined],
  ["another status is kept, without the redacted side's words", {}, pass(), fail("no"), [pass(), { status: "fail" }]],
  ["another score is kept", {}, scoring(0), scoring(1), [scoring(0), scoring(1)]],
  [
    "a user's findings are kept as hashes",
    { kind: "custom" },
    found("a", "b"),
    found("a", "c"),
    [outlined("a", "b"), outlined("a", "c")],
  ],
  [
    "our own findings keep their ids, flags and words",
    {},
    listing(said("b", { forbidden: true, sole: true }), said("a", { since: 2 })),
    listing(said("b", { forbidden: true })),
    [
      listing(said("a", { since: 2 }), said("b", { forbidden: true, sole: true })),
      bare(unsaid("b", { forbidden: true })),
    ],
  ],
  [
    "a finding's id is redacted, and its words are withheld where they quote",
    {},
    listing({ id: "secret", message: 'has "a"' }),
    pass(),
    [listing(unsaid(`[x]~${short("secret")}`)), pass()],
  ],
  [
    "a finding that is new to a revision differs from one that is not",
    {},
    listing(said("a", { since: 2 })),
    listing(said("a")),
    [listing(said("a", { since: 2 })), bare(unsaid("a"))],
  ],
  [
    "leaks in the raw text and leaks that only markers show add up",
    { reads: "markers" },
    listing(said("a"), said("b")),
    listing(said("b"), said("c")),
    [{ ...listing(said("a"), said("b"), said("c")), message: "all; has c" }, bare(unsaid("b"), unsaid("c"))],
  ],
  ["our own message is kept, redacted", {}, fail("a secret"), pass(), [fail("a [x]"), pass()]],
  ["a message that quotes is withheld", {}, fail('has "a"'), pass(), [fail(`fail ${WITHHELD}`), pass()]],
  ["a user's message is withheld", { kind: "custom" }, fail("mine"), pass(), [fail(`fail ${WITHHELD}`), pass()]],
  [
    "what was thrown is withheld",
    {},
    unevaluable("threw", "raw"),
    pass(),
    [unevaluable("threw", `unevaluable ${WITHHELD}`), pass()],
  ],
  [
    "another cause keeps its message",
    {},
    unevaluable("timeout", "late"),
    pass(),
    [unevaluable("timeout", "late"), pass()],
  ],
  [
    "no verdict after redaction is kept",
    {},
    pass(),
    unevaluable("timeout", "late"),
    [pass(), unevaluable("timeout", `no verdict ${WITHHELD}`)],
  ],
  ["a leak that only a marker shows stands", { reads: "markers" }, pass(), fail("leak"), undefined],
  ["a leak that no marker shows is kept", { reads: "markers" }, fail("leak"), pass(), [fail("leak"), pass()]],
];
for (const [title, more, raw, redacted, kept] of COMPARED) {
  test(title, async () => {
    const differing = kept ? { [KEY]: { raw: kept[0], redacted: kept[1] } } : {};
    assert.deepEqual(await compare([checkOf(more)], raw, redacted), {
      checked: [KEY],
      differing,
      sameShape: true,
      reached: "r",
    });
  });
}

test("each part of a combination is checked, but no judge, and the list is sorted", async () => {
  const parts = [checkOf({}, "a"), checkOf({ reads: "stored" }, "judge"), checkOf({}, "b")];
  const checks = [{ path: "all", assertion: {}, parts }, checkOf({}, "c")];
  const expected = ["a", "b", "c"].map(keyOf).sort();
  assert.deepEqual((await compare(checks, pass(), pass())).checked, expected);
  assert.deepEqual((await compare(checks.toReversed(), pass(), pass())).checked, expected);
});

const stale = (why) => ({
  ...unevaluable("stale", `recording is stale (part of it is redacted, and ${why}). Record it.`),
  needsRecording: true,
});
const NEW = stale("this assertion is new or edited");
const MOVED = stale("parse() was edited");
const DIFFERENT = stale("this assertion now reads it differently");
const unseen = { checked: [] };
const moved = { reached: "other" };
const differs = { differing: { [KEY]: { raw: scoring(1), redacted: { status: "fail" } } } };

const listed = { differing: { [KEY]: { raw: pass(), redacted: bare(unsaid("a")) } } };

const RESTORED = [
  ["a recording with no findings holds for a check that lists some", differs, undefined, found("a"), scoring(1)],
  ["the raw verdict holds for the same findings", listed, undefined, found("a"), pass()],
  ["the raw verdict goes with the findings that it replaced", listed, undefined, found("b"), DIFFERENT],
  ["a verdict that redaction did not change stands", {}, undefined, pass(), pass()],
  ["a new assertion is stale", unseen, undefined, pass(), NEW],
  ["a new judge reads the stored text", unseen, "stored", pass(), pass()],
  ["a new check of markers stands", { ...unseen, sameShape: false }, "markers", pass(), pass()],
  ["a new check of an unchanged shape stands", unseen, "shape", pass(), pass()],
  ["a new check of a changed shape is stale", { ...unseen, sameShape: false }, "shape", pass(), NEW],
  ["the raw verdict replaces the redacted one", differs, undefined, fail("no"), scoring(1)],
  ["the raw verdict goes with the redacted one that it replaced", differs, undefined, pass(), DIFFERENT],
  ["a pass is stale once the parser lets other parts through", moved, undefined, pass(), MOVED],
  ["a failure stands whatever the parser lets through", moved, undefined, fail("no"), fail("no")],
  [
    "a raw verdict is stale once the parser lets other parts through",
    { ...moved, ...differs },
    undefined,
    fail("no"),
    MOVED,
  ],
  ["a check of markers stands whatever the parser lets through", moved, "markers", pass(), pass()],
];
for (const [title, more, reads, verdict, expected] of RESTORED) {
  test(title, () => {
    const hidden = { checked: [KEY], differing: {}, sameShape: true, reached: "r", ...more };
    assert.deepEqual(restoreVerdict(hidden, "r", checkOf({ reads }), verdict, scope), expected);
  });
}

test("a check is known under its former path", () => {
  const hidden = { checked: [KEY], reached: "r", ...differs };
  const check = { ...checkOf({}, "today"), formerPath: "p" };
  assert.deepEqual(restoreVerdict(hidden, "r", check, fail("no"), scope), scoring(1));
});

const cleaning = (raw, settle) =>
  compareWithRaw(
    [checkOf({ kind: "custom" })],
    { raw: { verdict: raw }, redacted: { verdict: pass() }, stored: { settle } },
    scope,
  );

test("cleaning keeps the verdict that the recording gave, with the ids that the baseline has", async () => {
  const { differing } = await cleaning(pass(), () => found("a"));
  assert.deepEqual(differing[KEY].raw, bare(unsaid("a")));
});

test("cleaning does not vouch for a check that was stale", async () => {
  assert.deepEqual((await cleaning(pass(), () => NEW)).checked, []);
  assert.deepEqual((await cleaning(pass(), () => unevaluable("threw", "no"))).checked, [KEY]);
});

test("the finding that stands for a user's whole failure keeps its id and flags", async () => {
  const flags = { inMessage: true, advisory: true };
  const { differing } = await compare([checkOf({ kind: "custom" })], bare(said("failed", flags)), pass());
  assert.deepEqual(differing[KEY].raw, bare(unsaid("failed", flags)));
});

const withCode = (parse, a) => ({ ...scope, code: async () => ({ parse, checks: { a } }) });
const OWN = [checkOf({}), checkOf({ id: "built-in" }, "q")];
const sides = { raw: { verdict: pass() }, redacted: { verdict: pass() }, reached: "r" };

test("the hashes of the user's functions are kept, and an edited one has not seen the raw evidence", async () => {
  const hidden = await compareWithRaw(OWN, sides, withCode("1", "2"));
  assert.deepEqual(hidden.code, { parse: "1", [KEY]: "2" });
  const checked = hidden.checked.filter((key) => key !== KEY);
  const todays = [withCode("1", "2"), withCode("1", "edited"), withCode("edited", "2"), scope];
  assert.deepEqual(await Promise.all(todays.map((today) => withoutEdited(hidden, OWN, today))), [
    hidden,
    { ...hidden, checked },
    { ...hidden, reached: "" },
    hidden,
  ]);
});

test("a recording with no such hashes is not compared by them", async () => {
  const hidden = await compareWithRaw(OWN, sides, scope);
  assert.equal(await withoutEdited(hidden, OWN, withCode("1", "2")), hidden);
});

test("a check that crashed when it was recorded gives today's crash, and is stale once it works", async () => {
  const hidden = await compare([checkOf()], unevaluable("call-failed", "then"), unevaluable("call-failed", "then"));
  const restored = (verdict) => restoreVerdict(hidden, "r", checkOf(), verdict, scope);
  assert.deepEqual(restored(unevaluable("timeout", "now")), unevaluable("timeout", "now"));
  assert.equal(restored(pass()).cause, "stale");
  const decided = await compare([checkOf()], pass(), unevaluable("timeout", "then"));
  assert.deepEqual(restoreVerdict(decided, "r", checkOf(), unevaluable("timeout", "now"), scope), pass());
});
