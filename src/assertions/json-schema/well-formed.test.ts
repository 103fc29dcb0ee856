import assert from "node:assert/strict";
import { test } from "node:test";
import { isInputError } from "../../core/basics/errors.js";
import { jsonSchema } from "./assertion.js";

const LATEST = "https://json-schema.org/draft/2020-12/schema";
const standard = { version: 1, vendor: "test", validate: (value) => ({ value }) };

// biome-ignore format: a row a line
const REFUSED = [
  [undefined, /schema is missing/],
  ['{"type":"object"}', /schema must be a schema: an object, true or false/],
  [{ "~standard": standard }, /is a validator.*standardSchema/],
  [{ properties: { name: String } }, /schema: a value of type Function is not JSON data/],
  [{ name: "bill", strict: true, schema: { type: "object" } }, /give the schema inside it/],
  [{ properties: { a: { type: "strng" } } }, /schema\.properties\.a\.type must be .*Did you mean "string"\?/],
  [{ properties: { a: "string" } }, /schema\.properties\.a must be a schema/],
  [{ properties: { a: { required: true } } }, /Put the list on the object/],
  [{ required: "a" }, /schema\.required must be a list/],
  [{ allOf: [true, { minimum: "3" }] }, /schema\.allOf\[1\]\.minimum must be a number/],
  [{ exclusiveMinimum: true }, /draft 4/],
  [{ maxItems: -1 }, /whole number/],
  [{ multipleOf: 0 }, /above 0/],
  [{ anyOf: [] }, /one or more schemas/],
  [{ items: [true] }, /prefixItems/],
  [{ pattern: "(" }, /schema\.pattern is not a regular expression/],
  [{ pattern: "\\Aa\\Z" }, /not a regular expression/],
  [{ pattern: "\\p{L}\\_" }, /not a regular expression/],
  [{ pattern: "^[[:alpha:]]$" }, /not a regular expression/],
  [{ patternProperties: { "[": true } }, /schema\.patternProperties\["\["\] is not a regular expression/],
  [{ $defs: { unused: { type: 1 } } }, /schema\.\$defs\.unused\.type/],
  [{ $defs: { unused: { $ref: "#/nowhere" } } }, /schema\.\$defs\.unused\.\$ref .* leads nowhere/],
  [{ $ref: "#/$defs/iten", $defs: { item: true } }, /Did you mean "item"\?/],
  [{ $ref: "#/constructor" }, /has no "constructor"/],
  [{ $ref: "#/required", required: ["a"] }, /schema\.required must be a schema/],
  [{ $ref: "#top" }, /no anchor has that name/],
  [{ $ref: "https://example.test/a" }, /nothing is fetched\. Give "https:\/\/example\.test\/a" in the option "schemas"/],
  [{ $ref: `${LATEST}#/allOf/0` }, /only the whole metaschema/],
  [{ $ref: "urn:a" }, /options\.schemas\.urn:a\.minimum must be/, { schemas: { "urn:a": { minimum: "3" } } }],
  [{ $defs: { a: { $id: "urn:a" }, b: { $id: "urn:a" } } }, /names two schemas/],
  [{ $defs: { a: { $anchor: "x" }, b: { $anchor: "x" } } }, /repeats the anchor/],
  [{ $schema: "http://json-schema.org/draft-04/schema#" }, /schema\.\$schema .*draft-04.* is not supported/],
  [{ $schema: "urn:m" }, /is not supported/, { schemas: { "urn:m": { $schema: "urn:m" } } }],
  [{ $schema: "urn:m" }, /needs the vocabulary "urn:v"/, { schemas: { "urn:m": { $schema: LATEST, $vocabulary: { "urn:v": true } } } }],
  [{ $ref: "#" }, /schema loops back to schema without moving into the value/],
  [{ items: { anyOf: [true, { not: { $ref: "#/items" } }] } }, /loops back to schema\.items/],
  [{ $dynamicAnchor: "a", dependentSchemas: { k: { $dynamicRef: "#a" } } }, /loops back/],
  [{ format: "e-mail" }, /"e-mail" cannot be checked\. Did you mean "email"\?/, { formats: true }],
  [{ format: "constructor" }, /cannot be checked/, { formats: true }],
  [true, /options\.draft cannot be "4"/, { draft: "4" }],
  [true, /unknown key "format"/, { format: true }],
];

for (const [schema, message, options] of REFUSED) {
  test(`refuses ${JSON.stringify(schema)}: ${message.source}`, () => {
    assert.throws(
      () => jsonSchema(schema, options),
      (error) => isInputError(error) && message.test(error.message),
    );
  });
}

for (const [typed, meant] of Object.entries({
  requried: "required",
  require: "required",
  tpye: "type",
  item: "items",
  ref: "$ref",
  oneof: "oneOf",
  min_length: "minLength",
  maxLenght: "maxLength",
  propertys: "properties",
  aditionalProperties: "additionalProperties",
})) {
  test(`${typed} is a slip for ${meant}`, () => {
    assert.throws(
      () => jsonSchema({ items: { [typed]: 1 } }),
      (error) => error.message.includes(`schema.items: unknown keyword "${typed}". Did you mean "${meant}"?`),
    );
  });
}

test("annotations in wide use are ignored", () => {
  const names = `x-type x-requried nullable example discriminator markdownDescription enumDescriptions enumNames id name
    note comment errorMessage externalDocs xml tsType @type deprecatedBy deprecationMessage propertyOrdering readonly
    defaultSnippets links unit version strict deprecated __proto__`.split(/\s+/);
  const schema = Object.fromEntries(names.map((name) => [name, true]));
  assert.deepEqual(Object.keys(jsonSchema(schema).params.schema).sort(), names.sort());
});

for (const [schema, draft, message] of [
  [{ prefixItems: [false] }, "7", /"prefixItems" is no keyword of draft 7/],
  [{ type: "object", unevaluatedProperties: false }, "7", /"unevaluatedProperties" is no keyword of draft 7/],
  [{ type: "object", dependentRequired: { a: ["b"] } }, "7", /"dependentRequired" is no keyword/],
  [{ prefixItems: [true], additionalItems: false }, "2020-12", /"additionalItems" is no keyword of draft 2020-12/],
  [{ items: { $recursiveRef: "#" } }, "2020-12", /schema.items: "\$recursiveRef" is no keyword/],
  [{ type: "array", maxLength: 1 }, "2020-12", /"maxLength" is only for the type string.*maxItems/],
  [{ items: { type: "string", minimum: 5 } }, "7", /schema.items: "minimum" is only for the type number/],
  [{ type: "array", required: ["a"] }, "2020-12", /"required" is only for the type object/],
  [{ type: "number", max: 3 }, "2020-12", /Write "maximum"/],
  [{ type: "string", format: "phone" }, "2020-12", /"phone" cannot be checked/],
]) {
  test(`${JSON.stringify(schema)} would check nothing in draft ${draft}, and is refused`, () => {
    assert.throws(() => jsonSchema(schema, { draft }), message);
  });
}

test("a property may have a name that is close to a keyword", () => {
  assert.equal(jsonSchema({ properties: { requried: true }, default: { tpye: 1 } }).id, "json-schema");
});
