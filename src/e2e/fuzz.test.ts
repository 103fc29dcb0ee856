// What every parser owes to damaged input: a result or an error of ours, with no crash or hang.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { TARGETS } from "./fuzz-targets.js";
import { damage, damageJson } from "./support/damage.js";
import { seeded } from "./support/random.js";

const ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 1000);
const BATCH = 500;

for (const [name, { read, sample, hasLine, isJson }] of Object.entries(TARGETS)) {
  test(`random damage to ${name} gives a result or a clear error`, () => {
    const random = seeded(11);
    const crashes = new Map();
    let text = sample;
    read(sample);
    function round() {
      text = isJson && random.below(3) > 0 ? damageJson(random, sample) : damage(random, sample);
      try {
        read(text);
      } catch (error) {
        const line = Number(/^line (\d+): /.exec(error.message)?.[1]);
        const isClear = hasLine
          ? error.name === "InputError" && line >= 1 && line <= text.split(/\r\n?|\n/).length
          : error.name === "InputError" || error.name === "CallError";
        if (!isClear) crashes.set(error.stack.split("\n")[1], `${error.message} on ${JSON.stringify(text)}`);
      }
    }
    for (let done = 0; done < ROUNDS; done += BATCH) {
      try {
        runInNewContext(`for (let n = 0; n < ${BATCH}; n++) round()`, { round }, { timeout: 120_000 });
      } catch (error) {
        assert.fail(`${error.message} on ${JSON.stringify(text)}`);
      }
    }
    assert.deepEqual([...crashes], []);
  });
}
