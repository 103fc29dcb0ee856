import assert from "node:assert/strict";
import { test } from "node:test";
import { credentialDetectors, credentialValues, variable } from "./credentials.js";

test("a variable has the first value under its name that is not empty", () => {
  const variables = [
    ["A", "a"],
    ["B", ""],
    ["B", "b"],
    ["B", "later"],
    ["C", ""],
  ];
  assert.deepEqual(
    [..."ABCD"].map((name) => variable(variables, name)),
    ["a", "b", undefined, undefined],
  );
});

test("a credential's name ends in KEY, TOKEN, SECRET or PASSWORD, in any case, or is listed", () => {
  const credentials = ["API_KEY", "GH_TOKEN", "SECRET", "db_password"];
  const variables = [...credentials, "KEYBOARD", "DSN"].map((name) => [name, `value of ${name}`]);
  const values = credentials.map((name) => `value of ${name}`);
  assert.deepEqual(credentialValues(variables), values);
  assert.deepEqual(credentialValues(variables, ["DSN"]), [...values, "value of DSN"]);
});

for (const [name, value, expected = [value]] of [
  ...["OPENAI_API_KEY_2", "SECRET_KEY_BASE", "APIKEY2", "GH_PAT", "SORT_KEY"].map((name) => [name, "Zx9Qw3Er7Ty1"]),
  ...["MYSQL_PWD", "DB_PASS", "PASSWD", "KEY_PASSPHRASE", "SORT_KEY_SECRET"].map((name) => [name, "sunshine"]),
  ...["PWD", "TOKEN_URL", "KEY_ID", "MONKEY_2", "PATH", "DB_PASS_RATE"].map((name) => [name, "Zx9Qw3Er7Ty1", []]),
  ["KEY_ID_2", "Zx9Qw3Er7Ty1"],
  ["SORT_KEY", "created_at", []],
  ["AUTH_MODE", "oauth2-code", []],
  ["AUTH_MODE", "DeviceFlow", []],
  ["POSTGRES_PASSWORD", "password", []],
  ["SSH_KEY", "/home/ann/key", []],
  ["DATABASE_URL", "postgres://app:p%40ss@word1@db/x", ["p%40ss@word1", "p@ss@word1"]],
  ["REDIS_URL", "redis://:sunshine@cache", ["sunshine"]],
  ["DATABASE_URL", "postgres://postgres:postgres@db/x", []],
  ["SITE", "https://a.test:8080/users/@ann", []],
  ["NOTE", "see pg://a:sunshine@db", []],
  ["SQL", "Server=a; pwd=sunshine;Db=b", ["sunshine"]],
  ["SQL", "Password=sunshine", ["sunshine"]],
  ["SQL", "NoPassword=sunshine", []],
])
  test(`${name}=${value} holds ${expected.length} credentials`, () =>
    assert.deepEqual(credentialValues([[name, value]]), expected));

test("the first revision goes by the end of the name alone", () => {
  assert.deepEqual(
    credentialValues(
      [
        ["DB_PASSWORD", "password"],
        ["DB_PASS", "sunshine"],
      ],
      [],
      1,
    ),
    ["password"],
  );
});

test("a credential is trimmed, has 8 characters or more, and is given once", () => {
  const variables = [" abcdefg ", " abcdefgh\n", "abcdefgh"].map((value) => ["KEY", value]);
  assert.deepEqual(credentialValues(variables), ["abcdefgh"]);
});

const foundIn = (text, value) => text.match(credentialDetectors([value])[0].pattern);

test("each value has a detector of its own, which finds every occurrence and takes the value literally", () => {
  const text = "one.two* one-twoo three(4) one.two*";
  assert.deepEqual(
    credentialDetectors(["one.two*", "three(4)"]).map(({ type, pattern }) => [type, text.match(pattern)]),
    [
      ["credential", ["one.two*", "one.two*"]],
      ["credential", ["three(4)"]],
    ],
  );
});

const ODD = 'A b+"<é>&\t~';
for (const [name, form] of [
  ["as it is", ODD],
  ["in JSON", 'A b+\\"<é>&\\t~'],
  ["with its plus read as a space", 'A b "<é>&\t~'],
  ["in a URL", "A%20b%2B%22%3C%C3%A9%3E%26%09~"],
  ["in a URL with lower-case escapes", "A%20b%2b%22%3c%c3%a9%3e%26%09~"],
  ["in a form", "A+b%2B%22%3C%C3%A9%3E%26%09%7E"],
  ["in HTML", "A b+&quot;&lt;é&gt;&amp;\t~"],
  ["in hex", "4120622b223cc3a93e26097e"],
  ["in upper-case hex", "4120622B223CC3A93E26097E"],
  ["in base64", Buffer.from(ODD).toString("base64")],
])
  test(`a value is found ${name}`, () => assert.deepEqual(foundIn(`(${form})`, ODD), [form]));

test("a value with a lone surrogate is found in a URL", () => {
  assert.deepEqual(foundIn("?a=abcdefg%EF%BF%BD", "abcdefg\ud800"), ["abcdefg%EF%BF%BD"]);
});

const SIGNS = "sample>>>???~~~x";

test("base64 is found whole, in both alphabets, with or without padding", () => {
  const padded = ["c2FtcGxlPj4+Pz8/fn5+eA==", "c2FtcGxlPj4-Pz8_fn5-eA=="];
  const forms = [...padded, ...padded.map((form) => form.slice(0, -2))];
  assert.deepEqual(foundIn(forms.join(" "), SIGNS), forms);
});

for (const [before, start, end] of [
  ["", 0, 21],
  ["u", 2, 22],
  ["u:", 3, 24],
]) {
  test(`at offset ${before.length} of longer data, the base64 digits that the value fixes are found`, () => {
    const encoded = btoa(`${before}${SIGNS};more`);
    assert.deepEqual(foundIn(encoded, SIGNS), [encoded.slice(start, end)]);
  });
}
