import { test } from "node:test";
import { SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { assertFinds as assertFoundBy } from "../../e2e/support/marked-samples.js";
import { GUESSING_DETECTORS } from "./guesses.js";

const body = (length) => SECRET_BODY.repeat(8).slice(0, length);
const hex = (length) => "9f86d081884c7d65".repeat(8).slice(0, length);
const assertFinds = (type, samples) => assertFoundBy(GUESSING_DETECTORS, type, samples);

const TOKEN = body(32);

test("a token has 32 to 200 scrambled characters, with any prefix", () => {
  assertFinds("credential", [
    `use «${TOKEN}».`,
    `«acme_v2-${TOKEN}»`,
    `«${body(20)}+/${body(21)}==»`,
    `«${body(200)}»`,
    `\u001b[1;31m«${TOKEN}»`,
    body(31),
    `acme_${body(31)}`,
    body(201),
  ]);
});

test("hashes, UUIDs, names in code and alphabets are no tokens", () => {
  assertFinds("credential", [
    hex(64),
    hex(16) + hex(16).toUpperCase(),
    "123e4567-e89b-42d3-a456-426614174000",
    "AbstractSingletonProxyFactoryBean2Configuration",
    "Cryptography_HAS_X509_STORE_CTX_GET_ISSUER",
    "Zx9Qw3Er7Ty-".repeat(3),
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcde01",
    "ZxQwErTy".repeat(4),
    `${body(12)}_withManyPlainWordsAfterThatPart`,
  ]);
});

test("an id or encoded data is known by its start", () => {
  const starts = [
    "call_",
    "toolu_",
    "chatcmpl-",
    "msg_",
    "pk_live_",
    "sha512-",
    "iVBOR",
    "R0lGOD",
    "JVBER",
    "AAAA",
    "MII",
    "Qm",
    "0x",
    "/",
  ];
  assertFinds("credential", [
    ...starts.map((start) => start + TOKEN),
    `«recall_${TOKEN}»`,
    `«${TOKEN}iVBOR»`,
    btoa("Hello there, this is 1 encoded sentence."),
    btoa("Is it >>> or ??? in 1 Zx9Qw3Er7Ty1").replaceAll("+", "-").replaceAll("/", "_"),
    `«${btoa(`\u0080${body(30)}`)}»`,
    `«${btoa(`${body(20)}\u00ff${body(9)}`)}»`,
  ]);
});

test("an id or encoded data is known by its name", () => {
  const names = [
    '"id": "',
    "userId=",
    "request_ids: [",
    "ID ",
    "hash: ",
    "sha256:",
    "the signature is ",
    "nextPageToken: ",
    "publicKey=",
    "data:image/png;base64,",
    "cursor: ",
  ];
  assertFinds("credential", [
    ...names.map((name) => name + TOKEN),
    `valid: «${TOKEN}»`,
    `id and «${TOKEN}»`,
    `hash and «${TOKEN}»`,
  ]);
});

test("a part of a URL, of a file's name or of a block of base64 is no token", () => {
  assertFinds("credential", [
    `https://docs.test/d/${TOKEN}/edit`,
    `?list=${TOKEN}`,
    `${TOKEN}.png`,
    `${body(64)}\n${body(64)}\r\n${TOKEN}`,
    `a.«${TOKEN}»`,
    `«${TOKEN}». png`,
    `«${body(59)}»\n${hex(20)}`,
    `«${body(60)}»\nand more`,
    `?a=b «${TOKEN}»`,
    `«${TOKEN}» a.png`,
    `${body(60)}\n${hex(20)}`,
  ]);
});

test("a token in one case counts near a word that hints at a key", () => {
  const hints = ['Client(key="', "Use this secret key to sign requests: ", 'Api("', "new token:\n\n"];
  const others = [
    "",
    "monkey ",
    "keyboard ",
    "The key is lost. See ",
    "cache key: ",
    "token fix in commit ",
    "token id ",
    "key /a/",
    "token 0x",
  ];
  assertFinds("credential", [
    ...hints.map((hint) => `${hint}«${hex(32)}».`),
    ...others.map((other) => other + hex(32)),
    `secret «${hex(32).toUpperCase()}»`,
    `secret ${hex(31)}, secret ${hex(32)}.png, secret ${"1".repeat(32)}, secret ${"a".repeat(32)}`,
  ]);
});

test("a strong password counts near a word about signing in", () => {
  assertFinds("credential", [
    "sqlcmd -U sa -P '«Str0ng!Pw»'",
    "echo 'ann:«Str0ng!P»' | chpasswd",
    'smtp.login("ann", "«Str0ng!Pw»")',
    "Sign in with «Str0ng!Pw».",
    "It passed: Str0ng!Pw",
    "Pass: «Sn0wdrift», requirepass «Sn0wdrift», shell -p «Sn0wdrift»",
    'login("ann", "«Sn0wdrift!»")',
    "The user has an iPhone15! See Sheet1!A1, user",
    "pass Sn0wdrift, pass: Uint8Array",
    "login Str0ng!, str0ng!pw, STR0NG!PW, Strong!Pw, Str0ngPwx, a/Str0ng!Pw, Str0ng!Pw/a, Ann1@shop.test",
  ]);
});

test("a password with no capital is found by its sign, after a word for a password", () => {
  assertFinds("credential", [
    "keytool -storepass «winter806#hs»",
    "htpasswd -b .ht ann «tiger!710»",
    "user winter806#hs",
    "password for winter806, or 123456#78",
  ]);
});

test("what stands further before or after a token does not make it a part of more", () =>
  assertFinds("credential", [
    `See a.b, then «${body(20)}/${body(20)}»`,
    `a=«${TOKEN}»`,
    `port :80 «${TOKEN}»`,
    `a\n«${TOKEN}»`,
    `${hex(40)}\nuse «${TOKEN}»`,
    `${hex(40)}\n${TOKEN}`,
    `«${body(60)}» and\n${hex(20)}`,
    `«a${TOKEN}»`,
  ]));

test("a sign inside a password tells it from a cell and from the end of a sentence", () =>
  assertFinds("credential", [
    "user Sheet1!A12",
    "user «Sheet1!A1x»",
    'user "iPhone15x"',
    'the "user" has an iPhone15!',
  ]));
