import assert from "node:assert/strict";
import { test } from "node:test";
import { isCode, isPlaceholder, isPlainWords, isScrambled, isStandIn, looksRandom } from "./values.js";

test("a random-looking value has 8 characters or more, a letter and a digit, and no space or bracket", () => {
  const random = ["abcdefg1", "1234567A", "a1-_!$%."];
  const others = ["abcdef1", "abcdefgh", "12345678", "x abcdefg1", ...[..."()<>[]{}"].map((sign) => `abcdefg1${sign}`)];
  assert.deepEqual([...random, ...others].filter(looksRandom), random);
});

test("plain words are short, and have at most four digits at their end", () => {
  const yes = ["checkout-v2", "Postgres", "a_b.c:d/e f", "aaaaaaaaaaaaaa", "abcd1234"];
  const no = ["bbbbbbbbbbbbbbb", "abc12345", "passWord", "plain-1word"];
  assert.deepEqual([...yes, ...no].filter(isPlainWords), yes);
});

test("a stand-in is a usual word or a path", () => {
  const yes = ["password", "Postgres", "redacted", "/home/ann/key", "~/.ssh/id", "./keys", "../a-b_c/1", "/Users/ann"];
  const no = ["", "password1", "sunshine", "a/home/x", "/Zx9/a", "/home1", ".../a"];
  assert.deepEqual([...yes, ...no].filter(isStandIn), yes);
});

test("a placeholder refers to a value, masks it or names it", () => {
  const yes = [
    "secret",
    `\${DB_PASSWORD}`,
    "{{key}}",
    "#{key}",
    "{password}",
    "$(cat",
    "<your key>",
    "<token",
    "[api-key]",
    "[token",
    "$API_KEY",
    "$KEY2",
    "$db_pass",
    "$1",
    "%DB_PASS%",
    "%s",
    "ab***",
    "••",
    "ab…",
    "ab...",
    "sk-XXXXXX1",
    "xx",
    "YOUR_ACCESS_TOKEN_V2",
    "SOCKS5_AUTH_12",
    "your_api_key_1",
    "Key-goes-here",
    "my-token-1",
    "example_key1",
  ];
  const no = [
    "a${b",
    "{!a",
    "$2b$12$abc",
    "$Ecret12",
    "$KEY22",
    "<a>b1",
    "[a]b1",
    "%a%b",
    "%sab",
    "a**b",
    "a..b",
    "xxxxx1",
    "1x",
    "SECRET1",
    "A_B123",
    "aA_B",
    "A_Bc",
    "yourZx9Qw3Er7",
    "here1",
    "army-token1",
    "mytoken1",
  ];
  assert.deepEqual([...yes, ...no].filter(isPlaceholder), yes);
});

test("an expression is a property, a call, an index or a name from code", () => {
  const yes = [
    "hashlib.sha256",
    "req?.body.password1",
    "ed25519.Ed25519PrivateKey",
    "os.environ[",
    "a.b.c(1",
    "read(file1",
    "Read2(",
    "Base.make(",
    "tokens[i+1",
    "Kind.API_KEY_B",
    "new_password2",
    "my_new_token_1",
    "key1",
    "Uint8Array",
    "Ed25519PublicKey|B",
  ];
  const no = [
    "Summer.Rain22",
    "john.doe1985",
    "s.Y3lfyhhSCLqySeIiGspE",
    "abc.orysficswbrcy6ly",
    "a.b!",
    "!a.b",
    "Xk29fLq8Zp(!",
    "pass(!1",
    "Blue(sky)42",
    "9read(a",
    "Kind.API",
    "Kind.API_KEY1",
    "!Kind.API_KEY",
    "password12",
    "mypassword1",
    "1Uint8Array",
    "Uint8Arrays",
    "UintArray",
  ];
  assert.deepEqual([...yes, ...no].filter(isCode), yes);
});

test("scrambled text has both cases, and is less than 55% words", () => {
  const yes = ["Zx9Qw3Er7Ty1", "bcdfGHJK", "Abcd1X2Y", "aaa11111111111111BBB", "Abcdefghij1B2C3D4E5F"];
  const no = [
    "parseHttp2ResponseHeaders",
    "9f86d081884c7d65",
    "ABCD1234",
    "aa111111111111111BBB",
    "aaa111111111111111BB",
    "Abcdefghijk1B2C3D4EF",
  ];
  assert.deepEqual([...yes, ...no].filter(isScrambled), yes);
});
