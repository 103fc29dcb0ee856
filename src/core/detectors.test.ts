import assert from "node:assert/strict";
import { test } from "node:test";
import { FAKE_SECRETS, SECRET_BODY } from "../e2e/fake-secrets.js";
import {
  CREDENTIAL_KEY,
  findEscapedSpans,
  findSpans,
  looksRandom,
  PERSONAL_DETECTORS,
  SECRET_DETECTORS,
} from "./detectors.js";

const DETECTORS = [...SECRET_DETECTORS, ...PERSONAL_DETECTORS];
const body = (length) => SECRET_BODY.slice(0, length);

function foundIn(text) {
  assert.deepEqual(
    DETECTORS.filter(({ pattern }) => !pattern.global),
    [],
  );
  return findSpans(text, DETECTORS).map(({ start, end, type }) => [type, text.slice(start, end)]);
}

/** What must be found stands between « and ». */
function assertFinds(type, samples) {
  for (const sample of samples) {
    const expected = Array.from(sample.matchAll(/«([^»]*)»/g), ([, part]) => [type, part]);
    assert.deepEqual(foundIn(sample.replace(/[«»]/g, "")), expected, sample);
  }
}

test("a random-looking value has 8 characters or more, a letter and a digit, and no space or bracket", () => {
  const random = ["abcdefg1", "1234567A", "a1-_!$%."];
  const others = ["abcdef1", "abcdefgh", "12345678", "x abcdefg1", ...[..."()<>[]{}"].map((sign) => `abcdefg1${sign}`)];
  assert.deepEqual([...random, ...others].filter(looksRandom), random);
});

test("a credential's key ends in a known name, or is `token`", () => {
  const keys = ["apiKey", "X-API-KEY", "private_key", "client_secret", "passwd", "Password", "refresh_token", "token"];
  const others = ["key", "sortKey", "next_token", "secretary", "tokens", ""];
  assert.deepEqual(
    [...keys, ...others].filter((key) => CREDENTIAL_KEY.test(key)),
    keys,
  );
});

for (const [prefixes, least, isFoundInWord] of [
  [["proj", "ant", "svcacct", "admin", "or-v1"].map((kind) => `sk-${kind}-`), 16, true],
  [["github_pat_"], 20, true],
  [[..."pousr"].map((kind) => `gh${kind}_`), 20, true],
  [["sk-", "sk_live_", "rk_test_", "whsec_"], 16, false],
  [["hf_", "gsk_", "npm_", "r8_", "pplx-", "xai-", "AIza"], 30, false],
  [["glpat-", "pypi-", "nvapi-", "ya29."], 20, false],
  [[..."abeprs"].map((kind) => `xox${kind}-`), 10, false],
  [[`SG.${body(16)}.`], 16, false],
]) {
  test(`a key such as ${prefixes[0].slice(0, 8)} has ${least} characters or more after its prefix`, () => {
    const samples = prefixes.flatMap((prefix) => {
      const key = prefix + body(least);
      const short = key.slice(0, -1);
      return [`a «${key}» «${key}Z»`, ...(isFoundInWord ? [`x«${key}»`, `x${short}`] : [`x${key}`, short])];
    });
    assertFinds("key", samples);
  });
}

test("an AWS key has 16 capitals or digits after its prefix", () => {
  const { aws } = FAKE_SECRETS;
  assertFinds("key", [`«${aws}»`, `«AS${aws.slice(2)}»`, aws.slice(0, -1), `X${aws}`]);
});

test("a key starts after a percent escape or a colour code, and not inside a word", () => {
  const { openai } = FAKE_SECRETS;
  assertFinds("key", [`a%3D«${openai}»`, `\u001b[1;31m«${openai}»`, `_«${openai}»`, `3D${openai}`, `m${openai}`]);
});

test("short words and numbers after a key's prefix are prose", () => {
  const prose = ["learn-2024-style_pipelines", `learn-${"a".repeat(14)}`].map((rest) => `sk-${rest}`);
  const keys = ["a".repeat(15), "pipelines-12345", "Pipelines-x", "pipelines-v2"].map((rest) => `«sk-learn-${rest}»`);
  assertFinds("key", [...prose, ...keys]);
});

test("a private key is found to its end line, or to where it was cut off", () => {
  const { pem } = FAKE_SECRETS;
  const [begin, , , end] = pem.split("\n");
  assertFinds("private-key", [
    `a «${pem}» b «${pem}»`,
    `«${begin}\nProc-Type: 4,ENCRYPTED\n\n${body(8)}\n${end}»`,
    `«${begin}\n${body(32)}\n  ${body(8)}»\nand so on`,
    `${begin}\n${body(7)}`,
    pem.replaceAll("PRIVATE", "PUBLIC"),
  ]);
});

test("a JWT has three to five parts, and starts at a word or after a percent escape", () => {
  const { jwt } = FAKE_SECRETS;
  const head = `ey${"J"}${body(8)}`;
  assertFinds("token", [
    `«${jwt}» a%3D«${jwt}»`,
    `«${head}.ab.» «${head}.ab.cd.ef.gh».ij`,
    `x${jwt} -${jwt} %3${jwt.replace("e", "xe")}`,
    `${head.slice(0, -1)}.ab.cd ${head}.a.cd ${head}.ab`,
  ]);
});

test("a bearer token has 16 characters or more, with a digit or a capital inside", () => {
  assertFinds("token", [
    `Bearer «${body(16)}» bearer    «a.~+/-_b1cdefghij==»`,
    "Bearer «abcdefghijklmnoP» Bearer «1234567890123456»",
    `Bearer ${body(15)} xBearer ${body(16)} Bearer     ${body(16)}`,
    "Bearer responsibilities Bearer Responsibilities Bearer RESPONSIBILITIES",
  ]);
});

test("basic credentials are found after the header's name", () => {
  assertFinds("token", [
    `Authorization: Basic «${body(8)}» authorization:basic «${body(10)}+/==»`,
    `{"Authorization": "Basic «${body(8)}»"} 'Authorization':'Basic «${body(8)}»'`,
    `Authorization: Basic ${body(7)} Basic ${body(8)}`,
  ]);
});

test("a random-looking key or signature in a query is a token", () => {
  assertFinds("token", [
    `/a?key=«${body(8)}»&TOKEN=«${body(8)}.~%+/=-»&sig=«${body(8)}»&signature=«${body(9)}»#b`,
    `/a?key=${body(7)}&key=ascending&monkey=${body(8)}`,
  ]);
});

test("a password in a URL is a credential", () => {
  assertFinds("credential", [
    "postgres://app:«hunter»@localhost/db redis://:«p:w»@cache",
    "http://localhost:8080/a@b http://localhost:8080 ftp://app:@host ://a b:c@d ://a:b c@d",
  ]);
});

test("a random-looking value after a credential's name is a credential", () => {
  assertFinds("credential", [
    `DB_PASSWORD=«${body(8)}»;api-key : '«${body(9)}»', "accessToken":"«${body(8)}»"`,
    `secret=${body(7)} password: required secret = read(file1) name=${body(8)}`,
  ]);
});

test("an address is found in any of several alphabets, and in a URL", () => {
  assertFinds("email", [
    "to «desk@example.test». <«josé.o+tag@mail.example.co.uk»> «иван@пример.рф»",
    "请联系«desk@example.test»谢谢",
    "?to=«desk%40example.test»&cc=«a.b+c%40example.test»",
    "desk@localhost @scope/name lodash@4.17.21 desk@example.t 100%40",
  ]);
});

test("a file name or a git remote is no address", () => {
  const endings = [
    "png",
    "jpg",
    "JPEG",
    "gif",
    "svg",
    "webp",
    "avif",
    "js",
    "d.ts",
    "mjs",
    "cts",
    "tsx",
    "json",
    "css",
    "tgz",
    "patch",
  ];
  assertFinds("email", [
    ...endings.map((ending) => `logo@2x.${ending}`),
    "git@example.test:a/b",
    "«digit@example.test» «desk@example.png.test» «desk@example.arts»",
  ]);
});

const VISA = "4242".repeat(4);

test("a card number is found whole or in its usual groups", () => {
  assertFinds("card", [
    `«${VISA}», «4242 4242 4242 4242», «5555-5555-5555-4444» 12/28`,
    "«378282246310005» «3782 822463 10005» «3056-930902-5904» «6011111111111117»",
    "4242424242424241 4242 4242 4242 4243 42424242 42424242",
  ]);
});

test("digits inside a word or a longer number are no card", () => {
  assertFinds("card", [
    `x${VISA} ${VISA}x 0.${VISA} 1-${VISA} ${VISA}.5 ${VISA}-1`,
    `no.«${VISA}». card-«${VISA}»-x 1 «${VISA}» 2`,
  ]);
});

/** How many of the ten last digits make a card of it. The checksum allows one. */
function cardsAmong(prefix, length) {
  const start = prefix.padEnd(length - 1, "1");
  return foundIn(Array.from("0123456789", (digit) => start + digit).join(", ")).length;
}

for (const [prefixes, issued, others] of [
  [["40"], [13, 16, 19], [14, 15, 17, 18]],
  [["51", "55", "22", "27", "35", "60", "62", "64", "65"], [16], [15, 17]],
  [["34", "37"], [15], [14, 16]],
  [["30", "36", "38", "39"], [14], [13, 15]],
  [["50", "56", "21", "28", "31", "61"], [], [14, 15, 16]],
]) {
  test(`a card that starts with ${prefixes.join(", ")} has a length in [${issued}]`, () => {
    for (const prefix of prefixes) {
      const counts = [...issued, ...others].map((length) => cardsAmong(prefix, length));
      assert.deepEqual(counts, [...issued.map(() => 1), ...others.map(() => 0)], prefix);
    }
  });
}

const span = (start, end, type = "t") => ({ start, end, type });
const only = (pattern) => [{ type: "t", pattern }];

test("spans come by detector, hold only the group named `hide`, and must be accepted", () => {
  const detectors = [
    { type: "number", pattern: /n=(?<hide>\d+)/g, accepts: (found) => found !== "0" },
    { type: "word", pattern: /(?<other>a)b/g },
  ];
  assert.deepEqual(findSpans("abab n=0 n=12", detectors), [
    span(11, 13, "number"),
    span(0, 2, "word"),
    span(2, 4, "word"),
  ]);
});

test("a search starts at the beginning, wherever the pattern last stopped", () => {
  assert.deepEqual(findSpans("ab", only(Object.assign(/a/g, { lastIndex: 1 }))), [span(0, 1)]);
});

test("an empty match is no span, and the search goes on after one whole character", () => {
  assert.deepEqual(findSpans("ax\uffffx😀x", only(/[x\ude00]*/g)), [span(1, 2), span(3, 4), span(6, 7)]);
});

for (const [name, text, pattern, expected] of [
  ["text with no escape is searched as it is", "a key", /key/g, [span(2, 5)]],
  ["each short escape is decoded", String.raw`ab\n\r\t\"\/\\cd`, /\n\r\t"\/\\/g, [span(2, 14)]],
  ["a Unicode escape is decoded", String.raw`a\u0040\u00E9b`, /@é/g, [span(1, 13)]],
  [
    "positions after an escape are those of the given text",
    String.raw`\na key b key`,
    /key/g,
    [span(4, 7), span(10, 13)],
  ],
  ["other backslashes stay", `${String.raw`\n\q\u12x`}\\`, /\\q\\u12x\\/g, [span(2, 10)]],
  ["an escape of the third level is decoded", `a${"\\".repeat(4)}nb`, /\n/g, [span(1, 6)]],
  ["an escape of the fourth level is not", `a${"\\".repeat(8)}nb`, /\n/g, []],
])
  test(name, () => assert.deepEqual(findEscapedSpans(text, only(pattern)), expected));
