import assert from "node:assert/strict";
import { test } from "node:test";
import { sha256 } from "../basics/sha256.js";
import { hashesAcrossCleaning, recordedHash, withEarlierDigest, withEarlierInputs } from "./cleaning.js";

const ports = { sha256 };
const short = (text) => sha256(text).slice(0, 12);

test("the digest and each input of a judge that cleaning changes lead to what they were", async () => {
  const asking = (path, reads) => ({
    path,
    assertion: {
      reads,
      async check({ text }, { play }) {
        const answer = await play({
          slot: path,
          inputs: { rubric: "same", output: path + text, ...(text === "new" && { more: "1" }) },
        });
        assert.deepEqual(answer, { status: "unevaluable", cause: "missing", message: path });
        return answer;
      },
    },
  });
  const assertions = [{ parts: [asking("a", "stored"), asking("b", undefined)] }, asking("c", "stored")];
  const [before, after] = ["old", "new"].map((text) => ({ evidence: { text }, digest: text }));
  assert.deepEqual(await hashesAcrossCleaning(assertions, { before, after }, { ports }), [
    ["new", "old"],
    ["output anew", "output aold"],
    ["output cnew", "output cold"],
  ]);
});

test("evidence has the digest from before its cleaning", () => {
  const gathered = { digest: "new" };
  const digests = [{ new: "old" }, { other: "old" }].map((sameAs) => withEarlierDigest(gathered, { sameAs }));
  assert.deepEqual(digests, [
    { digest: "old", sameAs: { new: "old" } },
    { digest: "new", sameAs: { other: "old" } },
  ]);
  assert.equal(withEarlierDigest(gathered, {}), gathered);
});

test("a call has the earlier hash of an input, and not of another input with the same hash", () => {
  const call = { slot: "a", inputs: { output: "new", reference: "new" } };
  assert.deepEqual(withEarlierInputs(call, { "output new": "output old" }), {
    slot: "a",
    inputs: { output: "old", reference: "new" },
  });
  assert.equal(withEarlierInputs(call, undefined), call);
});

test("a verdict rests on the digest alone, or on it with the sorted answers and facts", () => {
  const answers = [
    { slot: "b", result: 1 },
    { slot: "a", result: 2 },
  ];
  assert.deepEqual(
    [recordedHash(ports, "d", [], []), recordedHash(ports, "d", answers, ["f"])],
    ["d", short('d,["a",2],["b",1],f')],
  );
});

test("a cleaned answer keeps the hash that it had, through any number of cleanings", () => {
  const other = { slot: "a", result: "other" };
  const first = recordedHash(ports, "d", [other, { slot: "b", result: "raw" }], []);
  let stored = { slot: "b", result: "raw" };
  for (const result of ["clean", "cleaner"]) {
    const { sameAs, result: before } = stored;
    const remember = (hashes) => {
      stored = { slot: "b", result, sameAs: hashes };
    };
    assert.equal(
      recordedHash(ports, "d", [other, { slot: "b", result, sameAs, uncleaned: { result: before, remember } }], []),
      first,
    );
    assert.equal(recordedHash(ports, "d", [other, stored], []), first);
  }
  assert.notEqual(recordedHash(ports, "new", [other, stored], []), first);
});
