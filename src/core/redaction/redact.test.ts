import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { caseIds, createRedactor, firstRevisionId, redactedId } from "./redact.js";

const { text } = createRedactor(() => []);

for (const [name, secret] of Object.entries(FAKE_SECRETS)) {
  test(`the whole of a ${name} secret goes`, () =>
    assert.match(text(`use ${secret} now`), /^use \[redacted:[\w-]+\] now$/));
}

const HIDDEN = [
  ["write to desk@example.test.", "write to [redacted:email]."],
  ["<josé.o+tag@mail.example.co.uk>", "<[redacted:email]>"],
  ["请联系desk@example.test谢谢", "请联系[redacted:email]谢谢"],
  ["?to=desk%40example.test&x=1", "?to=[redacted:email]&x=1"],
  ["card 4242 4242 4242 4242, 378282246310005", "card [redacted:card], [redacted:card]"],
  ["5555-5555-5555-4444 12/28", "[redacted:card] 12/28"],
  [`Authorization: Bearer ${SECRET_BODY}`, "Authorization: Bearer [redacted:token]"],
  [`https://h.test/v1?key=${SECRET_BODY}&a=1`, "https://h.test/v1?key=[redacted:token]&a=1"],
  ["postgres://app:hunter22@localhost/db", "postgres://app:[redacted:credential]@localhost/db"],
  [`DB_PASSWORD=${SECRET_BODY}`, "DB_PASSWORD=[redacted:credential]"],
  [`{"api_key": "${SECRET_BODY}"}`, '{"api_key": "[redacted:credential]"}'],
  ['{ "card": 4242424242424242,\n "n": 1.0 }', '{ "card": "[redacted:card]",\n "n": 1.0 }'],
  ['["a\\ndesk\\u0040example.test"]', '["a\\n[redacted:email]"]'],
  [`log: "x\\n${FAKE_SECRETS.openai}"`, 'log: "x\\n[redacted:key]"'],
  [`\u001b[31m${FAKE_SECRETS.openai}`, "\u001b[31m[redacted:key]"],
  [FAKE_SECRETS.pem.split("\n-----END")[0], "[redacted:private-key]"],
];
for (const [given, expected] of HIDDEN)
  test(`redacts to ${JSON.stringify(expected)}`, () => assert.equal(text(given), expected));

test("data is redacted too", () => assert.deepEqual(createRedactor(() => []).json(["a@x.test"]), ["[redacted:email]"]));

test("harmless look-alikes stay", () => {
  const harmless = [
    '{"max_tokens":256,"sortKey":"date","note":"task-queue-for-nightly-exports"}',
    "logo@2x.png, lodash@4.17.21, @scope/name, git@github.com:a/b.git",
    "at 1700000000000 order 4242424242424241, ISBN 9780306406157, 0.4242424242424242",
    "sk-learn-compatible-estimators, a risk-ant-colony-optimisation-model",
    "123e4567-e89b-42d3-a456-426614174000 and 3f786850e387550fdab836ed7e6dc881de23001b",
    "the Bearer responsibilities; password: required; const secret = read(file1); http://localhost:8080/a",
  ];
  for (const each of harmless) assert.equal(text(each), each);
});

test("a credential variable goes in its usual encodings", () => {
  const value = 'p@ss w0rd/"+é!';
  const redactor = createRedactor(() => [
    ["db_password", value],
    ["SHORT_KEY", "abc1234"],
    ["KEYBOARD", "qwertyuiop"],
  ]);
  const bytes = Buffer.from(value);
  const forms = [
    value,
    encodeURIComponent(value),
    JSON.stringify(value).slice(1, -1),
    ...["hex", "base64", "base64url"].map((as) => bytes.toString(as)),
  ];
  for (const form of forms) assert.equal(redactor.text(`a ${form} b`), "a [redacted:credential] b");
  for (const user of ["u:", "us:", "use:"])
    assert.match(
      redactor.text(Buffer.from(`${user}${value};`).toString("base64")),
      /^.{0,7}\[redacted:credential\].{0,6}$/,
    );
  assert.equal(redactor.text("abc1234 qwertyuiop"), "abc1234 qwertyuiop");
});

test("a password that is a plain word leaves ids alone", () => {
  const redactor = createRedactor(() => [
    ["DB_PASSWORD", "sunshine"],
    ["APP_KEY", SECRET_BODY],
  ]);
  assert.equal(redactor.name(`contains(sunshine,${SECRET_BODY})`), "contains(sunshine,[redacted:credential])");
  assert.equal(redactor.text("sunshine"), "[redacted:credential]");
});

test("a suite's patterns go, less its allow-list, and never reach into a marker", () => {
  const redactor = createRedactor(() => [], {
    patterns: { order: /ORD-(\d+)|email/ },
    allow: ["help@shop.test", /@docs\.test$/],
  });
  assert.equal(
    redactor.text("ORD-7 help@shop.test a@docs.test b@shop.test"),
    "[redacted:order] help@shop.test a@docs.test [redacted:email]",
  );
});

const withCredentials = (...values) => createRedactor(() => values.map((value) => ["KEY", value]));

test("an id keeps a credential only if it is made of short words, each with at most four digits", () => {
  const plain = ["checkout-v2", "Postgres", "a_b.c:d/e f", "a".repeat(14), "abcd1234"];
  const others = ["b".repeat(15), "abc12345", "sunShine", "plain-1word"];
  const { name } = withCredentials(...plain, ...others);
  assert.deepEqual([...plain, ...others].map(name), [...plain, ...others.map(() => "[redacted:credential]")]);
});

test("a refresh takes in new credentials, named or listed, and forgets none", () => {
  let variables = [
    ["A_KEY", "first-value"],
    ["DSN", "second-value"],
  ];
  const redactor = createRedactor(() => variables, { variables: ["DSN"] });
  const hidden = () => ["first-value", "second-value", "third-value"].map((value) => redactor.text(value) !== value);
  redactor.refresh();
  variables = [["DSN", "third-value"]];
  assert.deepEqual(hidden(), [true, true, false]);
  redactor.refresh();
  assert.deepEqual(hidden(), [true, true, true]);
});

test("only an id that was redacted gets a hash, of the id as given", () => {
  const ports = { sha256: (id) => Buffer.from(id).toString("hex") };
  const redactor = createRedactor(() => []);
  assert.deepEqual(
    ["refund", "a@x.test", "b@x.test", "a@x.test"].map((id) => redactedId(id, redactor, ports)),
    ["refund", "[redacted:email]~6140782e7465", "[redacted:email]~6240782e7465", "[redacted:email]~6140782e7465"],
  );
});

const SSN = "219-09-9999";

test("the first revision leaves what came later, and hides what is now let go", () => {
  const variables = Object.assign(
    () => [
      ["A_KEY", "first-Value"],
      ["DB_PASS", "second-Value1x"],
    ],
    { unused: [["B_KEY", "third-vAlue"]] },
  );
  const redactor = createRedactor(variables);
  const given = `${SSN} 415-555-0132 x@self.weight first-Value second-Value1x third-vAlue`;
  const today = "[redacted:ssn] [redacted:phone] x@self.weight";
  assert.equal(redactor.text(given), `${today}${" [redacted:credential]".repeat(3)}`);
  assert.equal(redactor.name(given), `${today} first-Value${" [redacted:credential]".repeat(2)}`);
  assert.equal(
    redactor.formerText(given),
    `${SSN} 415-555-0132 [redacted:email] [redacted:credential] second-Value1x third-vAlue`,
  );
  assert.equal(
    redactor.formerName(given),
    `${SSN} 415-555-0132 [redacted:email] first-Value second-Value1x third-vAlue`,
  );
});

test("a refresh reaches the first revision too", () => {
  const variables = [];
  const redactor = createRedactor(() => variables);
  assert.equal(redactor.formerText("first-value"), "first-value");
  variables.push(["A_KEY", "first-value"]);
  redactor.refresh();
  assert.equal(redactor.formerText("first-value"), "[redacted:credential]");
});

test("the hidden values are listed, less those that are allowed", () => {
  const redactor = createRedactor(() => [], { allow: ["b@x.test"] });
  assert.deepEqual(redactor.hiddenIn(`a@x.test b@x.test ${SSN}`), [
    ["email", "a@x.test"],
    ["ssn", SSN],
  ]);
  assert.deepEqual(redactor.allow, ["b@x.test"]);
});

test("a case has a former id only where the first revision gave another", () => {
  const ports = { sha256: () => "hash" };
  const redactor = createRedactor(() => []);
  assert.deepEqual(
    ["refund", "a@x.test", SSN, "x@self.weight"].map((id) => caseIds(id, redactor, ports)),
    [
      { id: "refund" },
      { id: "[redacted:email]~hash" },
      { id: "[redacted:ssn]~hash", recordedAs: SSN },
      { id: "x@self.weight", recordedAs: "[redacted:email]~hash" },
    ],
  );
  assert.equal(firstRevisionId(SSN, redactor, ports), SSN);
});
