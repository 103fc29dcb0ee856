import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { jsonSchema } from "../../assertions/json-schema/assertion.js";
import { standardSchema } from "../../assertions/output/standard-schema.js";
import { REPO } from "../support/shared-data.js";
import { resultOf } from "../support/verdicts.js";

const folder = mkdtempSync(join(tmpdir(), "replaygate-validators-"));
after(() => rmSync(folder, { recursive: true, force: true }));
cpSync(join(REPO, "fixtures", "validators"), folder, { recursive: true });
execSync("npm ci --no-audit --no-fund", { cwd: folder, stdio: "pipe" });
const { bills, v, z } = await import(pathToFileURL(join(folder, "bills.js")).href);

const GOOD = { contact: "desk@example.test", currency: "EUR", note: null, items: [{ count: 9 }] };
const BAD = { ...GOOD, contact: "private", items: [{ count: 1 }, { count: 4711 }] };
const paramsOf = (validator) => standardSchema("bill", validator).params;

for (const [library, refused] of [
  ["zod", "contact (invalid_format), items[1].count (too_big)"],
  ["valibot", "contact (email), items[1].count (max_value)"],
  ["arktype", "contact (pattern), items[1].count (max)"],
]) {
  test(`${library} passes a good bill, and names the places in a bad one without its values`, async () => {
    const assertion = standardSchema("bill", bills[library](9));
    assert.equal((await resultOf(assertion, JSON.stringify(GOOD))).status, "pass");
    const { status, message } = await resultOf(assertion, BAD);
    assert.deepEqual([status, message], ["fail", `the validator refused ${refused}`]);
  });

  test(`jsonSchema refuses a ${library} validator`, () => {
    assert.throws(() => jsonSchema(bills[library](9)), /Use standardSchema/);
  });
}

test("async validators are awaited", async () => {
  const isEven = async (n) => n % 2 === 0;
  for (const validator of [z.number().refine(isEven), v.pipeAsync(v.number(), v.checkAsync(isEven))]) {
    const assertion = standardSchema("even", validator);
    assert.equal((await resultOf(assertion, "2")).status, "pass");
    assert.equal((await resultOf(assertion, "3")).status, "fail");
  }
});

test("a loosened limit changes the params of zod and arktype, but not of valibot", () => {
  assert.notDeepEqual(paramsOf(bills.zod(9)), paramsOf(bills.zod(99)));
  assert.notDeepEqual(paramsOf(bills.arktype(9)), paramsOf(bills.arktype(99)));
  assert.deepEqual(paramsOf(bills.valibot(9)), paramsOf(bills.valibot(99)));
});

test("zod and arktype write the same bill differently, and its params are the same", () => {
  const written = (validator) => validator["~standard"].jsonSchema.input({ target: "draft-2020-12" });
  assert.notDeepEqual(written(bills.zod(9)), written(bills.arktype(9)));
  assert.deepEqual(paramsOf(bills.zod(9)), paramsOf(bills.arktype(9)));
});

test("a date does not hide the rest of a zod schema", () => {
  const dated = (max) => bills.zod(max).extend({ due: z.coerce.date() });
  assert.notDeepEqual(paramsOf(dated(9)), paramsOf(dated(99)));
});

test("jsonSchema takes what zod writes", async () => {
  const assertion = jsonSchema(z.toJSONSchema(bills.zod(9)), { formats: true });
  assert.equal((await resultOf(assertion, GOOD)).status, "pass");
  assert.equal((await resultOf(assertion, BAD)).status, "fail");
});
