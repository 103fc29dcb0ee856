import assert from "node:assert/strict";
import { getRandomValues, randomBytes, randomInt, randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { project } from "../../e2e/support/project.js";
import { isPins, liveChance, replayedChance } from "./chance.js";
import { within } from "./surroundings.js";
import { installWorldHooks } from "./world.js";

installWorldHooks();

const replayed = (action, pins = undefined, seed = undefined) => within({ chance: replayedChance(pins, seed) }, action);
function recorded(action) {
  const chance = liveChance();
  const value = within({ chance }, action);
  return { value, pins: chance.pins() && JSON.parse(JSON.stringify(chance.pins())) };
}
const pinned = (readings, region = {}) => ({ timeZone: "UTC", locale: "en-US", readings, ...region });

const EXACT = { year: "numeric", minute: "numeric", second: "numeric", fractionalSecondDigits: 3 };
class Stamp extends Date {}
const YEARS = {
  "Date.now": () => new Date(Date.now()).toISOString(),
  "new Date": () => new Date().toISOString(),
  "Date()": () => Date(),
  "a subclass": () => new Stamp().toISOString(),
  "a date's constructor": () => new new Date(0).constructor().toISOString(),
  format: () => new Intl.DateTimeFormat("en", EXACT).format(),
  formatToParts: () => JSON.stringify(Intl.DateTimeFormat("en", EXACT).formatToParts()),
};
const RANDOM = {
  "Math.random": () => Math.random(),
  "Math.random as a callback": () => Array.from({ length: 2 }, Math.random),
  randomUUID: () => randomUUID(),
  "Web Crypto's randomUUID": () => crypto.randomUUID(),
  randomBytes: () => randomBytes(8).toString("hex"),
  getRandomValues: () => [...getRandomValues(new Uint32Array(4))],
  "Web Crypto's getRandomValues": () => [...crypto.getRandomValues(new Uint8Array(16))],
};

for (const [name, read] of Object.entries(YEARS)) {
  test(`${name} is far off on replay, and real when live or outside`, () => {
    assert.match(replayed(read), /\b2093\b/);
    for (const text of [read(), recorded(read).value]) assert.ok(text.includes(new Date().getFullYear()), text);
  });
}

for (const [name, read] of Object.entries(RANDOM)) {
  test(`${name} is seeded on replay, and differs with the seed`, () => {
    assert.deepEqual(replayed(read), replayed(read));
    assert.notDeepEqual(replayed(read), replayed(read, undefined, "another case"));
    assert.notDeepEqual(...replayed(() => [read(), read()]));
    assert.notDeepEqual(read(), read());
  });
}

for (const [name, read] of Object.entries({ ...YEARS, ...RANDOM, "performance.now": () => performance.now() })) {
  test(`the pins of ${name} give the live values back`, async () => {
    const { value, pins } = recorded(() => [read(), read()]);
    await sleep(2);
    assert.ok(isPins(pins));
    assert.deepEqual(
      replayed(() => [read(), read()], pins),
      value,
    );
  });
}

test("dates stay dates", () => {
  for (const make of [(action) => action(), replayed]) {
    assert.ok(make(() => new Stamp()) instanceof Stamp);
    assert.ok(make(() => new Stamp()) instanceof Date);
    assert.ok(make(() => structuredClone(new Date())) instanceof Date);
    assert.equal(make(() => new Date(5)).getTime(), 5);
    assert.ok(Number.isNaN(make(() => new Date(undefined)).getTime()));
  }
  assert.deepEqual([Date.name, Date.length, new Date().constructor], ["Date", 7, Date]);
  assert.match(replayed(randomUUID), /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-a[\da-f]{3}-[\da-f]{12}$/);
});

test("a loop that waits for the clock ends, also once its pins have run out", () => {
  function wait() {
    const start = Date.now();
    while (Date.now() < start + 20);
    return Date.now();
  }
  assert.ok(replayed(wait) > Date.UTC(2093, 0));
  const end = replayed(wait, pinned({ app: { "Date.now": "1000 1001" } }));
  assert.ok(end >= 1020 && end < 1e6, String(end));
});

test("a package's readings shift neither the app's pins nor its seeded values", (t) => {
  const p = project(t, {
    "node_modules/uuid/index.js": "exports.v4 = () => crypto.randomUUID();",
    "node_modules/@an/sdk/index.js": "exports.log = () => [Math.random(), Date.now(), require('uuid').v4()];",
  });
  const [{ log }, { v4 }] = ["@an/sdk", "uuid"].map(createRequire(p.path("app.js")));
  const app = (retries) => () => [Array.from({ length: retries }, log), Math.random(), v4()].slice(1);
  const { value, pins } = recorded(app(3));
  assert.deepEqual(Object.keys(pins.readings), ["@an/sdk", "app", "uuid"]);
  assert.deepEqual(replayed(app(1), pins), value);
  assert.deepEqual(replayed(app(1)), replayed(app(4)));
});

test("a module's readings belong to no case", async (t) => {
  const source = "[new Date().getUTCFullYear(), Math.random()]";
  const files = (name) => ({
    [`${name}.cjs`]: `module.exports = ${source};`,
    [`${name}.mjs`]: `const read = () => ${source};\nread();\nawait 0;\nexport default read();`,
  });
  const p = project(t, { ...files("live"), ...files("replayed") });
  const load = async (file) => (await import(pathToFileURL(p.path(file)).href)).default;
  for (const ending of ["cjs", "mjs"]) {
    const chance = liveChance();
    await within({ chance }, () => load(`live.${ending}`));
    assert.equal(chance.pins(), undefined);
    const pins = pinned({ app: { Date: "0", "Math.random": "0.5" } });
    const [[year, random], own] = await replayed(async () => [await load(`replayed.${ending}`), Math.random()], pins);
    assert.deepEqual([year, own], [2093, 0.5]);
    assert.notEqual(random, 0.5);
  }
});

test("pins hold nothing that may be a key or a one-time code, and stay small", (t) => {
  const p = project(t, { "node_modules/auth/index.js": "exports.nonce = () => require('crypto').randomBytes(12);" });
  const { nonce } = createRequire(p.path("app.js"))("auth");
  assert.equal(
    recorded(() => [randomBytes(17), getRandomValues(new Uint8Array(32)), randomInt(1e6), nonce()]).pins,
    undefined,
  );
  assert.notDeepEqual(...[1, 2].map(() => replayed(() => randomBytes(32))));
  assert.equal(...[1, 2].map(() => replayed(() => randomInt(5, 1e9))));
  const { pins } = recorded(() => Array.from({ length: 20_000 }, () => Math.random()));
  assert.ok(JSON.stringify(pins).length < 5000);
});

test("Node's own code gets the real values", async () => {
  const chance = liveChance();
  const form = new FormData();
  form.set("file", new Blob(["text"]));
  await within({ chance }, () => new Response(form).text());
  assert.equal(chance.pins(), undefined);
});

test("each case has its own time zone and locale, and the process keeps its own", (t) => {
  const { TZ } = process.env;
  t.after(() => (TZ === undefined ? delete process.env.TZ : Object.assign(process.env, { TZ })));
  const date = new Date("2026-03-01T20:00:00Z");
  const spell = () => [
    date.toLocaleDateString(),
    new Intl.DateTimeFormat().format(date),
    date.getHours(),
    new Date(2026, 0, 1).toISOString(),
    Date.parse("1970-01-01T09:00"),
    (1234.5).toLocaleString(),
  ];
  process.env.TZ = "America/New_York";
  const inTokyo = pinned({}, { timeZone: "Asia/Tokyo", locale: "de-DE" });
  assert.deepEqual(replayed(spell, inTokyo), ["2.3.2026", "2.3.2026", 5, "2025-12-31T15:00:00.000Z", 0, "1.234,5"]);
  assert.deepEqual(replayed(spell), ["3/1/2026", "3/1/2026", 20, "2026-01-01T00:00:00.000Z", 32_400_000, "1,234.5"]);
  assert.equal(date.getHours(), 15);
  assert.equal(recorded(spell).pins.timeZone, "America/New_York");
});

test("damaged pins are told from sound ones", () => {
  const damaged = [
    null,
    {},
    pinned([]),
    pinned({ app: { Date: "soon" } }),
    pinned({ app: { Date: 1 } }),
    pinned({}, { locale: 1 }),
  ];
  assert.deepEqual(damaged.filter(isPins), []);
});
