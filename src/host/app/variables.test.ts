import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { env } from "node:process";
import { test } from "node:test";
import { within } from "./surroundings.js";
import { installWorldHooks } from "./world.js";

installWorldHooks();
Object.assign(process.env, { APP_HIDDEN: "real", APP_KEPT: "kept" });

function seen(action) {
  const read = [];
  const variables = {
    added: () => ["APP_ADDED"],
    get(name, real, isListing) {
      if (!isListing) read.push(name);
      // A view's own code sees the real environment.
      return name === "APP_ADDED" ? `not ${process.env.APP_HIDDEN}` : name === "APP_HIDDEN" ? undefined : real;
    },
  };
  return { value: within({ variables }, action), read };
}

const ours = (all) => Object.fromEntries(Object.entries(all).filter(([name]) => name.startsWith("APP_")));
const VIEWED = { APP_KEPT: "kept", APP_ADDED: "not real" };
const inChild = () => JSON.parse(execFileSync(process.execPath, ["-p", "JSON.stringify(process.env)"]));

for (const [name, action, value, read] of [
  ["a read", () => [env.APP_HIDDEN, process.env.APP_ADDED], [undefined, "not real"], ["APP_HIDDEN", "APP_ADDED"]],
  ["in", () => ["APP_HIDDEN" in env, "APP_ADDED" in env], [false, true], ["APP_HIDDEN", "APP_ADDED"]],
  ["hasOwn", () => ["APP_HIDDEN", "APP_ADDED"].map((each) => Object.hasOwn(env, each)), [false, true], []],
  ["a copy", () => ours({ ...env }), VIEWED, []],
  ["entries", () => ours(env), VIEWED, []],
  ["a clone", () => ours(structuredClone(env)), VIEWED, []],
  ["a read after a listing", () => Object.keys(env) && env.APP_KEPT, "kept", ["APP_KEPT"]],
  ["a child process", () => ours(inChild()), VIEWED, []],
]) {
  test(`${name} goes through the view`, () => assert.deepEqual(seen(action), { value, read }));
}

test("writes go to the real environment, which is all that there is outside", () => {
  seen(() => {
    process.env.APP_NUMBER = 1;
  });
  assert.deepEqual(ours(env), { APP_HIDDEN: "real", APP_KEPT: "kept", APP_NUMBER: "1" });
  seen(() => delete process.env.APP_NUMBER);
  assert.equal("APP_NUMBER" in env, false);
});

test("the view hears whether a listing takes the values or only the names", () => {
  function listings(action) {
    const heard = new Set();
    const get = (name, real, listing) => (name === "APP_KEPT" && heard.add(listing) ? real : undefined);
    within({ variables: { added: () => [], get } }, action);
    return [...heard];
  }
  const actions = [() => Object.keys(env), () => Object.hasOwn(env, "APP_KEPT"), () => ({ ...env })];
  assert.deepEqual(actions.map(listings), [["names"], ["names"], ["names", "values"]]);
});
