import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { jsonSchema } from "../../assertions/json-schema/assertion.js";
import { outputOf } from "../../assertions/output/output.js";
import { isInputError } from "../../core/basics/errors.js";
import { dataPath, needsData } from "../support/shared-data.js";

const SUITE = "json-schema-test-suite";
const METASCHEMAS = "json-schema-metaschemas";
const needsBoth = { skip: needsData(SUITE).skip || needsData(METASCHEMAS).skip };

function filesIn(parts, recursive = false) {
  return readdirSync(dataPath(...parts), { recursive })
    .filter((file) => file.endsWith(".json"))
    .map((file) => [file.replaceAll("\\", "/"), JSON.parse(readFileSync(dataPath(...parts, file), "utf8"))]);
}

const remotes = () =>
  Object.fromEntries(filesIn([SUITE, "remotes"], true).map(([file, body]) => [`http://localhost:1234/${file}`, body]));
const metaschemas = () => Object.fromEntries(filesIn([METASCHEMAS], true).map(([, body]) => [body.$id, body]));
const verdictOn = (assertion, data) => assertion.check(outputOf(JSON.stringify(data)));

function measure(folder, options) {
  const misses = [];
  let total = 0;
  for (const [file, groups] of filesIn([SUITE, "tests", `draft${options.draft}`, ...folder])) {
    for (const { description, schema, tests } of groups) {
      total += tests.length;
      try {
        const assertion = jsonSchema(schema, options);
        for (const each of tests) {
          const { status, message } = verdictOn(assertion, each.data);
          const isRight = each.valid ? status === "pass" : status === "fail" && message !== "";
          if (!isRight) misses.push(`${file}: ${description}: ${each.description}`);
        }
      } catch (error) {
        if (!isInputError(error)) throw error;
        misses.push(...tests.map(() => `${file}: ${error.message}`));
      }
    }
  }
  return { total, misses };
}

for (const [draft, required, formats] of [
  ["7", 927, 676],
  ["2019-09", 1259, 757],
  ["2020-12", 1299, 764],
]) {
  test(`draft ${draft}: all ${required} required tests pass with built-in metaschemas`, needsData(SUITE), () => {
    assert.deepEqual(measure([], { draft, schemas: remotes(), formats: false }), { total: required, misses: [] });
  });

  test(`draft ${draft}: all ${required} required tests pass with registered metaschemas`, needsBoth, () => {
    const schemas = { ...remotes(), ...metaschemas() };
    assert.deepEqual(measure([], { draft, schemas, formats: false }), { total: required, misses: [] });
  });

  test(`draft ${draft}: ${formats - 7} of ${formats} format tests pass`, needsData(SUITE), () => {
    const { total, misses } = measure(["optional", "format"], { draft, formats: true });
    const isRefusedOnPurpose = (miss) => /^unknown\.json: .*"unknown" cannot be checked/.test(miss);
    assert.deepEqual(
      misses.filter((miss) => !isRefusedOnPurpose(miss)),
      [],
    );
    assert.deepEqual([total, misses.length], [formats, 7]);
  });
}

test("each built-in metaschema agrees with the official one on every keyword and sort of value", needsBoth, () => {
  const schemas = metaschemas();
  const keywords = new Set(Object.values(schemas).flatMap(({ properties }) => Object.keys(properties)));
  const scalars = [null, true, 0, -1, 1.5, 2, "", "a", "_a", "a:b", "a#b", "(", "string"];
  const lists = [[], ["a"], ["a", "a"], ["null", "string"], [1], [{}], [{ type: 1 }]];
  const values = [...scalars, ...lists, {}, { type: 1 }, ...[1, true, ["a"], [1], { not: 1 }].map((a) => ({ a }))];
  for (const $ref of Object.keys(schemas)) {
    for (const formats of [false, true]) {
      const [builtIn, official] = [jsonSchema({ $ref }, { formats }), jsonSchema({ $ref }, { formats, schemas })];
      // 2020-12 reserves these two names and gives them no meaning.
      const asked = [...keywords].filter((key) => !($ref.includes("2020-12") && key.startsWith("$recursive")));
      const differing = asked
        .flatMap((key) => values.map((value) => ({ [key]: value })))
        .filter((data) => verdictOn(builtIn, data).status !== verdictOn(official, data).status);
      assert.deepEqual(differing, [], $ref);
    }
  }
});
