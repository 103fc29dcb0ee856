import assert from "node:assert/strict";
import { test } from "node:test";
import { createRedactor } from "../../core/redaction/redact.js";
import { FAKE_SECRETS } from "../support/fake-secrets.js";
import { randomJson, randomText, seeded } from "../support/random.js";

const { text, json } = createRedactor(() => []);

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
