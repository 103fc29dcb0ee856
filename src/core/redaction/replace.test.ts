import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { PERSONAL_DETECTORS, SECRET_DETECTORS } from "./detectors.js";
import { createReplacer, SECRET_TYPES } from "./replace.js";

const replacer = (search) =>
  createReplacer({ revision: 2, shapes: [...SECRET_DETECTORS, ...PERSONAL_DETECTORS], ...search });
const { text, json } = replacer({});

test("a value that only its key gives away goes, in data and in JSON text", () => {
  const redactor = replacer({ patterns: { mrn: /"mrn": ?"?\w+/ } });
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

const withPatterns = (patterns) => replacer({ patterns });
const withCredentials = (...values) => replacer({ credentials: values });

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
  const redactor = replacer({ allow: ["help@shop.test", "abcd1234"] });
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

for (const [name, given, expected] of [
  ["a number under a key gets quotes", { ssn: 219099999, n: 219099999 }, { ssn: "[redacted:ssn]", n: 219099999 }],
  [
    "a list's items have its key",
    { phones: ["5550132", "5550133"], z: ["5550134"] },
    { phones: ["[redacted:phone]", "[redacted:phone]"], z: ["5550134"] },
  ],
  ["what follows a list does not", [{ phones: ["5550132"] }, "5550134"], [{ phones: ["[redacted:phone]"] }, "5550134"]],
  [
    "a value has the name beside it",
    [{ name: "ssn", other: "219099999", value: "219099999" }, { value: "219099999" }],
    [{ name: "ssn", other: "219099999", value: "[redacted:ssn]" }, { value: "219099999" }],
  ],
  ["only a name or a key names a value", { nickname: "ssn", names: "ssn", value: "219099999" }],
  ["only `value` is named", { key: "ssn", values: "219099999", revalue: "219099999" }],
  [
    "a key can show that a token is an id",
    { id: SECRET_BODY, note: SECRET_BODY },
    { id: SECRET_BODY, note: "[redacted:credential]" },
  ],
  [
    "a password goes whole, though a part looks like an address",
    { password: "P@ss.word!9" },
    { password: "[redacted:credential]" },
  ],
  ["a known key keeps its marker", { apiKey: FAKE_SECRETS.openai }, { apiKey: "[redacted:key]" }],
  [
    "a header keeps its scheme",
    { authorization: `Bearer ${SECRET_BODY}` },
    { authorization: "Bearer [redacted:token]" },
  ],
  [
    "no-break signs count as plain ones",
    { a: "219\u201109\u20119999", phone: "555\u00a00132", b: "a\u00a0b" },
    { a: "[redacted:ssn]", phone: "[redacted:phone]", b: "a\u00a0b" },
  ],
]) {
  test(`${name}, in data and in JSON text`, () => {
    const wanted = expected ?? given;
    assert.deepEqual(
      [json(given), JSON.parse(text(JSON.stringify(given, null, 1))), json(wanted)],
      [wanted, wanted, wanted],
    );
  });
}

test("JSON inside other text stays valid", () => {
  assert.equal(
    text('see {"ssn": 219099999 , "a":{"ssn":219099999}}'),
    'see {"ssn": "[redacted:ssn]" , "a":{"ssn":"[redacted:ssn]"}}',
  );
  assert.equal(
    text('see "ssn": 219099999 or 1, \\"ssn\\":219099999, ssn: 219099999,'),
    'see "ssn": [redacted:ssn] or 1, \\"ssn\\":[redacted:ssn], ssn: [redacted:ssn],',
  );
});

test("the text before a marker is context for what follows", () => {
  assert.equal(
    text("pg://app:[redacted:credential]@ssw0rd@db"),
    "pg://app:[redacted:credential][redacted:credential]@db",
  );
});

test("the first revision knows a value only by its own key, and only plain signs", () => {
  const value = { token: ["abcd1234"], a: { name: "token", value: "abcd1234" }, b: "219\u201109\u20119999" };
  const first = replacer({ revision: 1 });
  assert.deepEqual([first.json(value), first.json({ token: "abcd1234" })], [value, { token: "[redacted:credential]" }]);
});

test("a pattern, a credential and an allowed string may hold a no-break space", () => {
  const redactor = replacer({
    patterns: { p: /a\u00a0b/ },
    credentials: ["pass\u00a0word"],
    allow: ["415 555 0132", "415\u00a0555\u00a00133"],
  });
  assert.equal(
    redactor.text("a\u00a0b, pass\u00a0word, 415\u00a0555\u00a00132, 415\u00a0555\u00a00133"),
    "[redacted:p], [redacted:credential], 415\u00a0555\u00a00132, 415\u00a0555\u00a00133",
  );
});

test("where spans start together, a key comes before a variable, an address, a pattern and a later detector", () => {
  const key = `lsv2_${SECRET_BODY}`;
  const redactor = replacer({ credentials: [key, "ann@x.test"], patterns: { p: /\w+@x\.test|GB82\w+/ } });
  assert.equal(
    redactor.text(`${key} ann@x.test bob@x.test GB82WEST12345698765432`),
    "[redacted:key] [redacted:credential] [redacted:email] [redacted:p]",
  );
});

test("each hidden value is told once", () => {
  const heard = [];
  replacer({ onHide: (...given) => heard.push(given) }).json({ a: "tel: +1 415-555-0132", ssn: 219099999, z: "plain" });
  assert.deepEqual(heard, [
    ["phone", "+1 415-555-0132"],
    ["ssn", "219099999"],
  ]);
});

test("a value that is split over a stream's chunks goes, from data and from events", () => {
  const chunks = (...pieces) => pieces.map((content) => ({ choices: [{ delta: { content } }] }));
  const events = (list) => list.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
  const given = chunks("Call 415", "-867", "-2931. Password", ": Xk2", "9fLq8", " ok");
  const hidden = chunks("Call [redacted:phone]", "", ". Password", ": [redacted:credential]", "", " ok");
  assert.deepEqual([json(given), json(hidden)], [hidden, hidden]);
  assert.deepEqual([text(events(given)), text(events(hidden))], [events(hidden), events(hidden)]);
  assert.deepEqual(replacer({ revision: 1 }).json(given), given);
  assert.deepEqual(json(chunks("[redacted:key] ann@", "x.test")), chunks("[redacted:key] [redacted:email]", ""));
});

test("log probabilities do not spell what is hidden", () => {
  const entries = (...tokens) => tokens.map((token) => ({ token, logprob: -1 }));
  assert.deepEqual(json([entries("ann", "@x.test"), entries("an", "na")]), [entries("", ""), entries("an", "na")]);
  assert.deepEqual(replacer({ revision: 1 }).json(entries("ann", "@x.test")), entries("ann", "@x.test"));
});

test("the markers of secrets are those that recordings hold", () =>
  assert.deepEqual(SECRET_TYPES, ["key", "token", "private-key", "credential"]));

test("a no-break space counts as a space, and moves no marker", () =>
  assert.equal(text(`a\u00a0b ${["4242", "4242", "4242", "4242"].join("\u00a0")} c`), "a\u00a0b [redacted:card] c"));

test("a user's pattern names the marker before a later built-in rule does", () =>
  assert.equal(withPatterns({ own: /DE\d{20}/ }).text("DE89370400440532013000"), "[redacted:own]"));

test("a marker gets quotes only straight after a key of JSON", () =>
  assert.equal(withPatterns({ n: /77/ }).text('x {"a":b77, "c": 77}'), 'x {"a":b[redacted:n], "c": "[redacted:n]"}'));

test("only a scheme and one marker are kept of a value that a pattern hides with its key", () => {
  const { json: hide } = withPatterns({ n: /77/, mrn: /"mrn":".*"/ });
  assert.deepEqual(hide({ mrn: "a b 77" }), { mrn: "[redacted:mrn]" });
});
