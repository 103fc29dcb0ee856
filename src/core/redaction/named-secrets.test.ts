import assert from "node:assert/strict";
import { test } from "node:test";
import { SECRET_BODY } from "../../e2e/support/fake-secrets.js";
import { assertFinds as assertFoundBy, typeUnder } from "../../e2e/support/marked-samples.js";
import { NAMED_SECRET_DETECTORS } from "./named-secrets.js";
import { findSpans } from "./spans.js";

const body = (length) => SECRET_BODY.repeat(8).slice(0, length);
const hex = (length) => "9f86d081884c7d65".repeat(8).slice(0, length);
const assertFinds = (type, samples) => assertFoundBy(NAMED_SECRET_DETECTORS, type, samples);

test("a bearer token has 16 characters or more, with a digit or a capital inside", () => {
  assertFinds("token", [
    `Bearer «${body(16)}» bearer    «a.~+/-_b1cdefghij==»`,
    "Bearer «abcdefghijklmnoP» Bearer «1234567890123456»",
    `Bearer ${body(15)} xBearer ${body(16)}`,
    "Bearer responsibilities Bearer YOUR_ACCESS_TOKEN_V2",
  ]);
});

test("an Authorization header is found with any scheme, or with none", () => {
  const schemes = ["Basic", "Bearer", "Token", "ApiKey", "Api-Key", "Bot", "SSWS", "DeepL-Auth-Key"];
  assertFinds("token", [
    ...schemes.map((scheme) => `Authorization: ${scheme} «${hex(8)}»`),
    `authorization: «${hex(12)}»`,
    `Authorization: Splunk «${hex(20)}»`,
    `Authorization: Splunk ${hex(19)}`,
    `{'Authorization': 'Token «${hex(32)}»'}`,
    `set("Authorization", "Token «${hex(32)}»")`,
    "Authorization: Basic «abcdefgh==»",
    `Prior authorization: PA12345678, Authorization: Token required, Authorization: Token ${hex(7)}`,
    "Authorization: Token YOUR_TOKEN_V2, Authorization: Basic password, Authorization: https://a.test/v2/authorize",
  ]);
});

test("cookies are found where one of them could be a session", () => {
  assertFinds("token", [
    `Cookie: «theme=dark; sid=${hex(8)}»`,
    `'set-cookie': '«a=${hex(8)};Path=/»'`,
    `curl -b "«a=${hex(8)}»"`,
    `JSESSIONID=«${hex(20)}»;`,
    `connect.sid=«${hex(20)}»`,
    "Cookie: theme=dark; abcd1234=en",
    "Cookie: a=YOUR_SESSION_1",
    `sid=${hex(19)}`,
  ]);
});

test("a key, a signature or a code in a query is a token", () => {
  assertFinds("token", [
    `/a?key=«${body(8)}»&TOKEN=«${body(8)}.~%+/=-»&sig=«${body(8)}»`,
    `?X-Amz-Signature=«${hex(64)}»&a=1`,
    `?code=«${hex(20)}»`,
    `/a?key=${body(7)}&key=ascending&monkey=${body(8)}&key=PROJ-12345&key=YOUR_KEY_1`,
    "?key=«aPROJ-12345»&key=«PROJ-12345a»",
  ]);
});

test("the password of a URL is found whole", () => {
  assertFinds("credential", [
    "postgres://app:«hunter»@localhost/db redis://:«p:w»@cache",
    "postgres://app:«P@ssw0rd»@localhost/db?to=a@b",
    "mysql://app:«a#1/c?»@db",
    `https://«${hex(20)}»@git.test`,
    "http://localhost:8080/a@b http://localhost:80?a@b ftp://app:@host",
    `postgres://user:\${DB_PASSWORD}@localhost postgres://user:password@localhost`,
    "https://a-long-name-of-a-user@git.test",
  ]);
});

test("the rest of a password that was hidden in part is found after its marker", () => {
  const found = (lead) =>
    findSpans("@ssw0rd@localhost", NAMED_SECRET_DETECTORS, lead).map(({ start, end }) => [start, end]);
  assert.deepEqual([found("app:[redacted:credential]"), found("[redacted:email]")], [[[0, 7]], []]);
});

test("a password on a command line or in a client's call is found", () => {
  assertFinds("credential", [
    "curl -u ann:«hunter» https://a.test",
    'curl -X POST \\\n --user "ann:«hunter»"',
    `curl -u «${hex(20)}»: a.test`,
    "mysql -u root -p«sunshine» db",
    "sshpass -p '«sunshine»' ssh",
    "docker login -u ann -p «sunshine»",
    "redis-cli -h a -a «sunshine»",
    'auth=("ann", "«sunshine»")',
    "HTTPBasicAuth('ann','«sunshine»')",
    "--password «Winter24»",
    "CREATE USER a IDENTIFIED BY '«sunshine»'",
    `wandb login «${hex(20)}»`,
    "define('DB_PASSWORD', '«Winter24»')",
    `Client("AC${hex(32)}", "«${hex(32)}»")`,
    'check("password", "confirm_password")',
    `--api-key «${hex(16)}»`,
    "curl -u user:password",
    "docker run -u 1000:1000",
    "curl a | sort -u a:b",
    "mysql -P33060000",
    "mysql --protocol",
  ]);
});

test("a password is found after its name", () => {
  assertFinds("credential", [
    '{"password":"«Xk29fLq8Zp(!»"}',
    "password: «Xk29fLq8Zp(!»",
    "passwd='«sunshine»'",
    "password = '«a.b(1)c»'",
    "**Password:** «Xk29fL»",
    "DB_PASS=«sunshine»",
    "Uid=a;Pwd=«sunshine»;Db=b",
    "Uid=a;Password=«a,b;9!&c»; Db=b",
    "MYSQL_PWD_2: «123456»",
    "password: «sun$hine».",
    "password: «Welcome!»",
    'password="«snowy owl 77»"',
    "Your passcode is «482913».",
    "PIN: «4821», pin 13, spin 4821",
    "password: «correct-horse-battery-staple»",
    "Passwort: «ZxQwErTyUiOpAsDf»",
    "Your password is «Tr0ub4dor&3».",
    'seed phrase: "«one two three four»"',
    "password: Xk29f",
    "password='hunte'",
    "password: sunshine",
    "password=sunshine",
    "password: sign-in-required",
    'password: "------"',
    "boarding_pass: AB123456",
    "password is Xk29fLq",
  ]);
});

test("a key or a token is found after its name", () => {
  const names = [
    "token: ",
    "AWS_SESSION_TOKEN=",
    "Your API key: ",
    "AccountKey=",
    "SECRET_KEY_BASE=",
    "OPENAI_API_KEY_2=",
    "MISTRAL_KEY=",
    "_auth=",
    "The API key is ",
    "API key:\n\n```text\n",
    "token ",
  ];
  assertFinds("credential", [
    ...names.map((name) => `${name}«${hex(16)}»`),
    "token: «ZxQwErTyUiOpAsDf»",
    "token: «abcd1234»",
    "the token is «abcd1234»",
    "token: ZxQwErTyUiOpAsD",
    "token: abcd123",
    "token: 12345678",
    `nextPageToken: ${hex(16)}`,
    `PUBLIC_KEY=${hex(16)}`,
    `MISTRAL_KEY=${hex(15)}`,
    `sort_key=${hex(16)}`,
    `the token ${hex(15)}`,
    "token payment-service-v2",
  ]);
});

test("code, placeholders and terms after such a name are left", () => {
  assertFinds("credential", [
    "password = hashlib.sha256",
    "secret = base64.b64decode(x)",
    "token = getToken2()",
    "token = tokens2[",
    "api_key='YOUR_API_KEY_1'",
    "PASSWORD=changeme",
    "The password is base64-encoded",
    "The password is AES-256-encrypted",
    "the password is argon2id",
    "token: 2024-05-20T10:00:00Z",
    "token: https://a.test/v2",
    "credential: AZ-900-certified",
    'input("Password: ")+more("x")',
    "api_key='«hashlib.sha256»'",
  ]);
});

for (const [key, value, type] of [
  ["apiKey", "abcd1234", "credential"],
  ["client_secret", "abcd1234", "credential"],
  ["sessionToken", "abcd1234", "credential"],
  ["api_keys", "abcd1234", "credential"],
  ["tokens", "abcd1234"],
  ["next_token", "abcd1234"],
  ["secretary", "abcd1234"],
  ["sortKey", "abcd1234"],
  ["token", "ascending"],
  ["sessionToken", "abcd 1234"],
  ["password", "Xk29fLq8Zp(!", "credential"],
  ["Pass", "sunshine", "credential"],
  ["bypass", "sunshine"],
  ["password_hint", "sunshine"],
  ["password", "my pass 4 you", "credential"],
  ["password", "a 4 b"],
  ["password", `4 ${"a".repeat(39)}`],
  ["password", "is not set"],
  ["password", "Must have 8 letters"],
  ["password", "required"],
  ["mnemonic", "one two three four", "credential"],
  ["authorization", "Token abcdefgh", "token"],
  ["Proxy-Authorization", "bearer a.~+/=-_", "token"],
  ["x-authorization", `Bot ${hex(12)}`, "token"],
  ["authorization", hex(12), "token"],
  ["authorization", hex(11)],
  ["authorization", "Token abcdefg"],
  ["authorization", "my Token abcdefgh"],
  ["authorization", "Token abcdefgh expired"],
  ["authorization", "Bearer YOUR_ACCESS_TOKEN_V2"],
  ["needs-authorization", "Token abcdefgh"],
  ["authorization-kind", `Token ${hex(16)}`],
  ["set-cookie", `a=${hex(8)}; Path=/`, "token"],
])
  test(`"${value}" under ${key} is ${type ?? "harmless"}`, () =>
    assert.equal(typeUnder(NAMED_SECRET_DETECTORS, key, value), type));

test("a link that signs somebody in, a one-time code and the arguments of a login are found", () => {
  assertFinds("token", [
    `https://x.test/reset-password/«${body(20)}» /password/MQ/«${hex(32)}»`,
    "https://x.test/reset-password/how-to-do-it-in-2024-edition",
  ]);
  assertFinds("credential", [
    'smtp.login("bot", "«sunshine»") new NetworkCredential("bot", "«sunshine»")',
    "Backup code: «fvdet-k9vt4», gift card code «L0B2-9PKF-AZI3-D9LG», 2FA code is «123456»",
    "The backup code expired, and the gift card code is 12345",
    "I have reset your password to «Otter-3729-Lamp»",
  ]);
});

test("a password is found in other languages and in groups of words, and a code before its name", () => {
  assertFinds("credential", [
    "Senha: «Harbor115» Пароль: «Harbor951» パスワードは«Paty6ax5»です",
    "Your password will be «winter902»",
    "«061656» is your Shop verification code. PIN code: «5365». 2024 is your year",
    "App password: «czkb mdcf meqf ibmi». The app password must have been lost",
    `seed phrase: «${"apple ".repeat(11)}zoo». seed phrase: keep them safe`,
  ]);
});

// Older stores name their cases by these rules alone, so no later rule may stand in for one of them.
test("the first revision's rules find by themselves what they always found", () => {
  const first = NAMED_SECRET_DETECTORS.filter(({ since }) => since === undefined);
  assertFoundBy(first, "credential", ["db://app:«s3cret-pw»@host", "db://:«k3pt-1n»@host"]);
  assertFoundBy(first, "token", [`"Authorization":"Basic «${body(12)}»"`]);
  assert.equal(typeUnder(first, "apiKey", body(20)), "credential");
  assert.equal(typeUnder(first, "authorization", "Bearer YOUR_ACCESS_TOKEN"), undefined);
});

test("a value is judged whole, and not by how it starts or ends", () => {
  const under = (key, values) => values.map((value) => typeUnder(NAMED_SECRET_DETECTORS, key, value));
  assert.deepEqual(under("auth", [`${body(12)} and more`, `see ${body(12)}`, `http://${body(12)}`]), [
    undefined,
    undefined,
    undefined,
  ]);
  assert.deepEqual(under("password", ["changed today"]), [undefined]);
  assertFinds("credential", [
    "the password is «x2024-01-01y»",
    "the password is «xsha256y1»",
    "the password is «a1http:b2c»",
    "the password is «a1.b2-word»",
    "the password is base32x-encoded",
    "the password is salted2-SHA",
    'He said "hi". password=hashlib.sha256',
  ]);
});
