import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../e2e/fake-secrets.js";
import { randomJson, randomText, seeded } from "../e2e/random.js";
import { createRedactor } from "./redact.js";

const { text, json } = createRedactor(() => []);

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
    ["DB_PASSWORD", "postgres"],
    ["APP_KEY", SECRET_BODY],
  ]);
  assert.equal(redactor.name(`contains(postgres,${SECRET_BODY})`), "contains(postgres,[redacted:credential])");
  assert.equal(redactor.text("postgres"), "[redacted:credential]");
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

test("a value that only its key gives away goes, in data and in JSON text", () => {
  const redactor = createRedactor(() => [], { patterns: { mrn: /"mrn": ?"?\w+/ } });
  const value = { Authorization: `Basic ${btoa("ann:hunter22")}`, mrn: 4711, other: "mrn" };
  const expected = { Authorization: "[redacted:token]", mrn: "[redacted:mrn]", other: "mrn" };
  assert.deepEqual([redactor.json(value), JSON.parse(redactor.text(JSON.stringify(value)))], [expected, expected]);
  assert.deepEqual(redactor.json(expected), expected);
});

test("keys that redact to the same marker keep their values", () => {
  assert.deepEqual(json({ "a@x.test": 1, "b@x.test": 2, card: 4242424242424242 }), {
    "[redacted:email]": 1,
    "[redacted:email]#2": 2,
    card: "[redacted:card]",
  });
});

test("in random data no secret is left, JSON stays valid, and a second redaction changes nothing", () => {
  const random = seeded(3);
  const secrets = [...Object.values(FAKE_SECRETS), "desk@example.test", "4242424242424242"];
  const planted = () =>
    `${randomText(random)}${random.pick([" ", "\n", '"', "="])}${random.pick(secrets)}${random.pick([" ", "\n", '"'])}${randomText(random)}`;
  for (let round = 0; round < 1500; round++) {
    const value = randomJson(random, () => random.pick([planted, () => JSON.stringify([planted()])])());
    const asText = text(JSON.stringify(value, null, random.pick([0, 2])));
    const asData = json(value);
    const inLog = text(`log ${JSON.stringify(value)}`);
    for (const redacted of [asText, JSON.stringify(asData), inLog])
      assert.doesNotMatch(redacted, /Zx9Qw3|Q3EGRTY7|desk@|42424242/);
    assert.doesNotThrow(() => JSON.parse(asText));
    assert.equal(text(asText), asText);
    assert.deepEqual(json(asData), asData);
  }
});

test("a megabyte of near misses comes back unchanged", () => {
  for (const unit of [
    "a",
    "a@",
    "a.",
    "sk-",
    "eyJ",
    "4",
    "4242 1",
    "\\",
    "://a:",
    "password",
    "-----BEGIN PRIVATE KEY-----",
  ]) {
    const long = unit.repeat(1e6 / unit.length);
    assert.ok(text(long) === long, unit);
  }
});
