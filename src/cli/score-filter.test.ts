import assert from "node:assert/strict";
import { PassThrough, Readable } from "node:stream";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { filterScores } from "./score-filter.js";

test("results come in order, without waiting for the input to end", async () => {
  const [input, printed, finishers] = [new PassThrough(), [], []];
  const score = ({ id }) => new Promise((resolve) => finishers.push(() => resolve({ id, score: 1 })));
  const ended = filterScores(input, { width: 2, score }, (line) => printed.push(line));
  input.write('{"id":"a"}\r\n{"id":"b"}\n');
  while (finishers.length < 2) await setImmediate();
  finishers[1]();
  await setImmediate();
  assert.deepEqual(printed, []);
  finishers[0]();
  await setImmediate();
  assert.deepEqual(printed, ['{"line":1,"id":"a","score":1}\n', '{"line":2,"id":"b","score":1}\n']);
  input.end();
  assert.equal(await ended, 0);
});

test("every line gets a line, and a bad one does not stop the rest", async () => {
  const run = async (text) => {
    const causes = [];
    const code = await filterScores(Readable.from([text]), { width: 1, score: async (row) => row }, (line) =>
      causes.push(JSON.parse(line).cause),
    );
    return [code, causes];
  };
  assert.deepEqual(await run(`{\n\n${"{}\n".repeat(9)}`), [2, ["bad-input", "bad-input", ...Array(9).fill(undefined)]]);
  assert.deepEqual(await run('{"error":"","cause":"call-failed"}'), [3, ["call-failed"]]);
});
