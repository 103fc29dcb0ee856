// What was released keeps working: the public names, and stores of format version 1.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { schemaOf } from "../../core/basics/schema-of.js";
import { OPERATIONS } from "../../server/http/operations.js";
import { TOOLS } from "../../server/mcp/tools.js";
import { project } from "../support/project.js";
import { REPO } from "../support/shared-data.js";
import { surfaceOf } from "./public-surface.js";

const LISTING = join(REPO, "fixtures/frozen/public.txt");

test("the exports, flags, suite keys, routes and tools are those of the listing", async () => {
  const withKeys = (name, schema) => [name, ...Object.keys(schema?.properties ?? {}).map((key) => `${name} ${key}`)];
  const today = new Set([
    ...(await surfaceOf(REPO)),
    ...Object.entries(OPERATIONS).flatMap(([path, { request }]) => withKeys(`route ${path}`, request?.schema)),
    ...Object.entries(TOOLS).flatMap(([name, { input }]) => withKeys(`tool ${name}`, schemaOf(input, name))),
  ]);
  if (process.env.UPDATE_LISTING) writeFileSync(LISTING, `${[...today].sort().join("\n")}\n`);
  const listed = new Set(readFileSync(LISTING, "utf8").trimEnd().split(/\r?\n/));
  const [gone, added] = [
    [...listed].filter((line) => !today.has(line)),
    [...today].filter((line) => !listed.has(line)),
  ];
  assert.deepEqual({ gone, added }, { gone: [], added: [] });
});

/** `record` adds the hash of a judge's program to its recordings with no call, which changes their digests too. */
function withoutJudgeCode(store) {
  const strip = (slot, value) =>
    slot.includes("judge/") ? { ...value, recording: { ...value.recording, traced: 0, digest: 0 } } : value;
  return Object.entries(store).map(([file, text]) => [
    file,
    file.startsWith("recordings") ? JSON.parse(text, strip) : text,
  ]);
}

// The hash shows a store that was recorded again. These never are: a new format gets a migration, and a new folder.
for (const [name, hash, summary] of [
  ["shop", "934b1d7d14cb", { pass: 75, fail: 3, unevaluable: 0 }],
  ["outputs", "d63b8a9b428c", { pass: 6, fail: 6, unevaluable: 0 }],
  ["evals", "924243e718e1", { pass: 10, fail: 0, unevaluable: 0 }],
  ["python", "242745d75e9f", { pass: 36, fail: 0, unevaluable: 0 }],
]) {
  test(`the frozen store "${name}" replays as it did, and needs no new recording`, async (t) => {
    const p = project(t, {}, { fixture: `frozen/${name}` });
    const stored = p.store();
    const { summary: counted, diff } = await p.report(0);
    assert.deepEqual(
      [createHash("sha256").update(JSON.stringify(stored)).digest("hex").slice(0, 12), counted],
      [hash, summary],
    );
    assert.deepEqual(
      diff.filter(({ change }) => change !== "known" && change !== "added"),
      [],
    );
    await p.expect(0, "record --stale --max-calls 1 --no-install", { PATH: "" });
    assert.deepEqual(withoutJudgeCode(p.store()), withoutJudgeCode(stored));
    assert.deepEqual((await p.report(0)).diff, diff);
  });
}
