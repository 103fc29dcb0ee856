import assert from "node:assert/strict";
import { test } from "node:test";
import { outcomeOf, resultOf } from "../../e2e/support/verdicts.js";
import { jsonSchema } from "./assertion.js";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const LATEST = "https://json-schema.org/draft/2020-12/schema";
const PROTO = JSON.parse('{"properties":{"__proto__":{"type":"number"}},"additionalProperties":false}');
const box = {
  $id: "urn:box",
  properties: { item: { $dynamicRef: "#item" } },
  $defs: { any: { $dynamicAnchor: "item" } },
};
const numberBox = { $ref: "urn:box", $defs: { item: { $dynamicAnchor: "item", type: "number" } } };
const pet = { components: { schemas: { Pet: { required: ["name"] } } } };
const strictMetaschema = { $dynamicAnchor: "meta", $ref: LATEST, unevaluatedProperties: false };
const withFormats = { $schema: LATEST, $vocabulary: { [LATEST.replace(/schema$/, "vocab/format-assertion")]: true } };

// biome-ignore format: a row a line
const VERDICTS = [
  ["an integer may have a zero fraction", { type: "integer" }, {}, "1.0", "1.5"],
  ["a multiple is decimal", { multipleOf: 0.01 }, {}, "19.99", "19.991"],
  ["a length counts code points", { minLength: 2, maxLength: 2 }, {}, '"😀😀"', '"😀"'],
  ["key order does not matter", { const: { a: 1, b: 2 } }, {}, '{"b":2,"a":1}', '{"a":1}'],
  ["an overflowing number is not null", { const: [null] }, {}, "[null]", "[1e999]"],
  ["a string is not the value it spells", { uniqueItems: true }, {}, '[1,"1",[],"[]"]', "[0,-0]"],
  ["inherited keys are absent", { required: ["constructor"] }, {}, '{"constructor":1}', "{}"],
  ["__proto__ is a key", PROTO, {}, '{"__proto__":1}', '{"__proto__":{}}'],
  ["toString is not declared", PROTO, {}, "{}", '{"toString":1}'],
  ["a pattern may escape punctuation", { pattern: "^[\\w-.]\\_$" }, {}, '"a_"', '"a-"'],
  ["a pattern knows Unicode", { pattern: "^\\p{L}$" }, {}, '"é"', '"p{L}"'],
  ["the option picks the draft", { items: [{ type: "string" }] }, { draft: "7" }, '["a",1]', "[1]"],
  ["$schema beats the option", { $schema: DRAFT_7, items: [false] }, { draft: "2020-12" }, "[]", "[1]"],
  ["dependencies holds in every draft", { dependencies: { a: ["b"] } }, {}, '{"a":1,"b":1}', '{"a":1}'],
  ["formats are checked by default", { format: "date" }, {}, '"2024-02-29"', '"next Tuesday"'],
  ["a pattern may come from a YAML block", { not: { pattern: "refund\n" } }, {}, '"credit"', '"a refund"'],
  ["formats can be off", { type: "string", format: "date" }, { formats: false }, '"soon"', "1"],
  ["a format may go by another common name", { format: "url" }, {}, '"https://a.example"', '"a b"'],
  ["a redacted text is left to the verdict that its recording keeps", { format: "email" }, {}, '"[redacted:email]"', '"ann"'],
  ["a storage hint is no format", { type: ["integer", "string"], format: "int64" }, {}, '"x"', "1.5"],
  ["a pattern stands in for an unknown format", { format: "phone", pattern: "^\\d+$" }, {}, '"12"', '"x"'],
  ["nullable allows null", { type: "string", enum: ["a"], nullable: true }, {}, "null", '"b"'],
  ["nullable: false allows nothing more", { type: "string", nullable: false }, {}, '"a"', "null"],
  ["a limit beside a reference counts in draft 7", { $ref: "#/definitions/a", maxItems: 1, definitions: { a: {} } }, { draft: "7" }, "[1]", "[1,2]"],
  ["formats can be on", { format: "date" }, { formats: true }, '"2024-02-29"', '"2023-02-29"'],
  ["a metaschema can turn formats on", { $schema: "urn:m", format: "ipv4" }, { schemas: { "urn:m": withFormats } }, '"1.1.1.1"', '"1"'],
  ["a schema may recurse", { type: "array", items: { $ref: "#" } }, {}, "[[[]]]", "[[[1]]]"],
  ["a URI may be relative", { $ref: "./a/../n.json" }, { schemas: { "n.json": { type: "null" } } }, "null", "0"],
  ["a pointer may cross other keys", { $ref: "api#/components/schemas/Pet" }, { schemas: { api: pet } }, '{"name":1}', "{}"],
  ["a bundle's inner $id is found", { $ref: "urn:box", type: "object" }, { schemas: { old: { type: 4 }, all: { $defs: { box } } } }, "{}", "1"],
  ["the outermost dynamic anchor wins", numberBox, { schemas: { box } }, '{"item":1}', '{"item":"a"}'],
  ["the metaschema is built in", { $ref: LATEST }, {}, '{"not":{"type":"null"}}', '{"not":{"type":"nil"}}'],
  ["the built-in metaschema can be extended", strictMetaschema, {}, '{"not":{"title":""}}', '{"not":{"x":1}}'],
  ["a failed alternative evaluates nothing", { anyOf: [{ properties: { a: { const: 1 } } }, true], unevaluatedProperties: false }, {}, '{"a":1}', '{"a":2}'],
];

for (const [name, schema, options, good, bad] of VERDICTS) {
  test(name, async () => {
    const assertion = jsonSchema(schema, options);
    const outcomes = [outcomeOf(await resultOf(assertion, good)), outcomeOf(await resultOf(assertion, bad))];
    assert.deepEqual(outcomes, ["pass", "fail"]);
  });
}

// biome-ignore format: a row a line
const MESSAGES = [
  [false, 1, "$ is not allowed (false)"],
  [{ required: ["a", "b.c"] }, {}, 'a is missing (required); ["b.c"] is missing (required)'],
  [{ properties: { items: { items: { properties: { n: { maximum: 9 } } } } } }, { items: [{}, { n: 4711 }] }, "items[1].n is above the maximum of 9 (maximum)"],
  [{ additionalProperties: false }, { note: "private" }, "note is not allowed (additionalProperties)"],
  [{ items: { enum: ["a"] } }, ["private"], "[0] is none of the allowed values (enum)"],
  [{ uniqueItems: true }, ["private", 1, "private"], "[2] repeats an earlier item (uniqueItems)"],
  [{ anyOf: [{ type: "object", required: ["a"] }, { type: "null" }] }, {}, "a is missing (required)"],
  [{ anyOf: [{ required: ["a"] }, { required: ["b"] }] }, {}, "$ matches none of the alternatives (anyOf)"],
  [{ oneOf: [true, true] }, 1, "$ matches more than one of the alternatives (oneOf)"],
  [{ contains: { const: 1 } }, [2], "$ has fewer than 1 matching item (contains)"],
  [{ items: false }, Array(9).fill(0), `${[0, 1, 2, 3, 4].map((i) => `[${i}] is not allowed (items); `).join("")}and more`],
];

for (const [schema, output, message] of MESSAGES) {
  test(`a failure reads: ${message}`, async () => {
    assert.equal((await resultOf(jsonSchema(schema), output)).message, message);
  });
}

test("text that is not JSON is unevaluable, even for a schema that accepts everything", async () => {
  assert.equal(outcomeOf(await resultOf(jsonSchema(true), "Sure! {}")), "malformed");
});

test("a value too deep for the stack is unevaluable", async () => {
  const deep = "[".repeat(100_000) + "]".repeat(100_000);
  assert.equal((await resultOf(jsonSchema({ items: { $ref: "#" } }), deep)).status, "unevaluable");
});

test("uniqueItems finds the one repeat among 100,000 objects", async () => {
  const list = Array.from({ length: 100_001 }, (_, index) => ({ id: index % 100_000 }));
  const { message } = await resultOf(jsonSchema({ uniqueItems: true }), JSON.stringify(list));
  assert.equal(message, "[100000] repeats an earlier item (uniqueItems)");
});

test("a tagged union is walked once, 60 levels deep", async () => {
  const node = (tag) => ({ properties: { child: { $ref: "#" }, tag: { const: tag } } });
  const tree = (leaf) =>
    Array(60)
      .fill("b")
      .reduce((child, tag) => ({ child, tag }), { tag: leaf });
  const assertion = jsonSchema({ oneOf: [node("a"), node("b")] });
  assert.equal((await resultOf(assertion, tree("a"))).status, "pass");
  assert.equal((await resultOf(assertion, tree("c"))).status, "fail");
});

test("params hold a copy of the schema, and only the options given", () => {
  const schema = { required: ["a"] };
  const { id, kind, params } = jsonSchema(schema, { formats: false, draft: undefined });
  schema.required.push("b");
  assert.deepEqual([id, kind, params], ["json-schema", "structural", { schema: { required: ["a"] }, formats: false }]);
});

for (const [schema, options, reads] of [
  [
    { type: "object", required: ["a"], properties: { a: { minItems: 1, format: "date" } } },
    { formats: false },
    "shape",
  ],
  [{ $defs: { unused: { const: 1 } }, uniqueItems: false }, {}, "shape"],
  [{ format: "date" }, {}, undefined],
  [{ not: { items: { maxLength: 3 } } }, {}, undefined],
  [{ type: ["integer", "null"] }, {}, undefined],
  [{ const: null }, {}, undefined],
  [{ uniqueItems: true }, {}, undefined],
  [{ $ref: "urn:a" }, { schemas: { "urn:a": { pattern: "@" } } }, undefined],
  [{ $ref: LATEST }, {}, undefined],
]) {
  test(`${JSON.stringify(schema)} reads ${reads ?? "values"}`, () => {
    assert.equal(jsonSchema(schema, options).reads, reads);
  });
}
