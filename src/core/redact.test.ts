import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../e2e/fake-secrets.js";
import { createRedactor, safeId } from "./redact.js";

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

const withPatterns = (patterns) => createRedactor(() => [], { patterns });
const withCredentials = (...values) => createRedactor(() => values.map((value) => ["KEY", value]));

for (const [name, patterns, given, expected] of [
  ["spans go in the order of the text", { b: /b/, a: /a/ }, "1a2b3", "1[redacted:a]2[redacted:b]3"],
  ["spans that touch keep a marker each", { a: /a/, b: /b/ }, "ab", "[redacted:a][redacted:b]"],
  ["spans that overlap become the first", { late: /bcd/, early: /abc/ }, "abcde", "[redacted:early]e"],
  ["a span inside another adds nothing", { outer: /abcd/, inner: /b/ }, "abcde", "[redacted:outer]e"],
  ["a pattern keeps its flags", { p: /x/i }, "X x", "[redacted:p] [redacted:p]"],
  ["a pattern can hold a backslash", { p: /corp\\tom/ }, "as corp\\tom", "as [redacted:p]"],
  [
    "a marker stays as it is",
    { p: /id/ },
    "id [redacted:order-id] id",
    "[redacted:p] [redacted:order-id] [redacted:p]",
  ],
  ["what only starts like a marker is searched", { p: /id/ }, "[redacted:an id]", "[redacted:an [redacted:p]]"],
  ["what a marker bares goes too, for eight rounds", { p: /^a/ }, "a".repeat(10), `${"[redacted:p]".repeat(8)}aa`],
  ["a number in JSON is read as it is written", { p: /^-1\.50E\+2$/ }, "[-1.50E+2,1e-2,7]", '["[redacted:p]",1e-2,7]'],
  ["a key's pattern sees a number as it is written", { p: /"n":1\.0/ }, '{"n":1.0}', '{"n":"[redacted:p]"}'],
])
  test(name, () => assert.equal(withPatterns(patterns).text(given), expected));

const CARD = "4242".repeat(4);

for (const [name, given, expected] of [
  ["JSON can follow white space", ` \n[${CARD}] `, ' \n["[redacted:card]"] '],
  ["JSON inside a JSON string stays valid", `"[${CARD}]"`, '"[\\"[redacted:card]\\"]"'],
  ["a bare number is plain text", CARD, "[redacted:card]"],
  ["broken JSON is plain text", `[${CARD},`, "[[redacted:card],"],
  [
    "other JSON values keep their spelling",
    `["\\u0041\\"\\\\","",true,${CARD}]`,
    '["\\u0041\\"\\\\","",true,"[redacted:card]"]',
  ],
  ["a key of JSON text is redacted", '{"a@x.test":null}', '{"[redacted:email]":null}'],
  ["a key counts across white space", '{"token" :\n"abcd1234"}', '{"token" :\n"[redacted:credential]"}'],
  ["the item before is no key", '["token","abcd1234"]', '["token","abcd1234"]'],
  [
    "a key that follows another goes too",
    `${FAKE_SECRETS.aws}sk-${SECRET_BODY.toLowerCase()}`,
    "[redacted:key][redacted:key]",
  ],
])
  test(name, () => assert.deepEqual([text(given), json(given)], [expected, expected]));

test("data keeps its types and shape where nothing is hidden", () => {
  const value = { a: [1.5, "two", true, null, { b: [] }], names: ["abcd1234"] };
  assert.deepEqual(json(value), value);
  assert.deepEqual(json([{ a: ["a@x.test", `[${CARD}]`] }]), [{ a: ["[redacted:email]", '["[redacted:card]"]'] }]);
});

for (const [key, value, expected = value] of [
  ["password", "abcd1234", "[redacted:credential]"],
  ["password", "required"],
  ["name", "abcd1234"],
  ["authorization", "Token abcdefgh", "[redacted:token]"],
  ["Proxy-Authorization", "bearer a.~+/=-_", "[redacted:token]"],
  ["authorization", "Token abcdefg"],
  ["authorization", "my Token abcdefgh"],
  ["authorization", "Token abcdefgh expired"],
  ["needs-authorization", "Token abcdefgh"],
  ["authorization-kind", "Token abcdefgh"],
]) {
  test(`"${value}" under ${key} becomes "${expected}"`, () =>
    assert.deepEqual(json({ [key]: value }), { [key]: expected }));
}

for (const [pattern, value, expected = value] of [
  [/":"v/, "v", "[redacted:p]"],
  [/"k": "v/, "v", "[redacted:p]"],
  [/"k":"/, "v", "[redacted:p]"],
  [/"k":/, 1],
  [/:"v/, "v"],
  [/"k":"/, ""],
  [/"k":"/, "a@x.test", "[redacted:email]"],
  [/"k":"a/, "a@x.test v", "[redacted:email] v"],
  [/"k":".* v/, "a@x.test v", "[redacted:p]"],
]) {
  test(`by ${pattern}, "${value}" under a key becomes "${expected}"`, () =>
    assert.deepEqual(withPatterns({ p: pattern }).json({ k: value }), { k: expected }));
}

test("a pattern that spans a key leaves alone a value that has none", () => {
  const redactor = withPatterns({ p: /":"v/ });
  assert.deepEqual(
    [redactor.text('["v"]'), redactor.json(["v"]), ["v", "v"].map(redactor.json)],
    ['["v"]', ["v"], ["v", "v"]],
  );
});

test("an allowed string must equal all that was found, and counts under a credential's key", () => {
  const redactor = createRedactor(() => [], { allow: ["help@shop.test", "abcd1234"] });
  assert.deepEqual(redactor.json({ to: "self-help@shop.test", token: "abcd1234", secret: "abcd12345" }), {
    to: "[redacted:email]",
    token: "abcd1234",
    secret: "[redacted:credential]",
  });
});

test("a redacted key never takes the name of a real one", () => {
  assert.deepEqual(json({ "a@x.test": 1, "[redacted:email]": 2, "b@x.test": 3 }), {
    "[redacted:email]#2": 1,
    "[redacted:email]": 2,
    "[redacted:email]#3": 3,
  });
});

test("a credential that holds a backslash goes", () => {
  assert.equal(withCredentials("pass\\nword").text("a pass\\nword b"), "a [redacted:credential] b");
});

test("a credential that is a JSON object goes whole, and other JSON stays valid", () => {
  const account = '{"user":"robot"}';
  const redactor = withCredentials(account, "12345678");
  assert.deepEqual([account, "[12345678]"].map(redactor.text), ["[redacted:credential]", '["[redacted:credential]"]']);
});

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
    ["refund", "a@x.test", "b@x.test", "a@x.test"].map((id) => safeId(id, redactor, ports)),
    ["refund", "[redacted:email]~6140782e7465", "[redacted:email]~6240782e7465", "[redacted:email]~6140782e7465"],
  );
});
