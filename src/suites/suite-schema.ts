// Makes docs/suite.schema.json, the schema that editors use, from the validators that check a suite.
// No command loads this file. Its test writes the schema, and fails when the committed one is out of date.
import { SPEC_TYPES, typeName } from "../assertions/from-spec.js";
import { path } from "../assertions/json-path.js";
import { type Schema, schemaOf } from "../core/basics/schema-of.js";
import { anything, named, optional, shape, someOf, text, type Validator, withSchema } from "../core/basics/validate.js";
import { fileReference } from "./data-files.js";
import { scoreSuite } from "./generated-tests/spec.js";
import { caseFile } from "./output/case-files.js";
import { commandSpec } from "./output/external-app.js";
import { httpSpec } from "./output/http-app.js";
import { outputCase, outputSuite } from "./output/spec.js";
import { testSuite } from "./pair/spec.js";

const reference = (name: string): Schema => ({ $ref: `#/definitions/${name}` });

const caseSource = withSchema({ anyOf: [text, named("caseFile", caseFile)] }, anything);
const caseOrSource = withSchema({ anyOf: [named("case", outputCase), caseSource] }, anything);

/** The loader turns a `run` that is data into a function, and files into cases, before `outputSuite` sees them. */
const outputSuiteAsData = shape({
  ...outputSuite.members,
  run: optional(
    withSchema(
      {
        description: "A command that reads the input and prints the output, or an HTTP endpoint.",
        anyOf: [text, named("command", commandSpec), named("endpoint", httpSpec)],
      },
      anything,
    ),
  ),
  cases: withSchema({ anyOf: [someOf(caseOrSource), caseSource] }, outputSuite.members.cases),
});

/** Each type has a branch of its own, so that an editor offers only that type's keys. */
function assertionSchema(definitions: Record<string, Schema>): Schema {
  const allOf = Object.entries(SPEC_TYPES).map(([type, { description, args, options }]) => {
    const keys = shape({ type: anything, at: anything, ...args, ...options });
    const branch = schemaOf(keys, type, { definitions, substitute: reference("placeholder") });
    // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema
    return { if: { required: ["type"], properties: { type: { const: type } } }, then: { description, ...branch } };
  });
  const at = { description: "The path of the part of the output to check.", ...schemaOf(path, "at") };
  return { type: "object", required: ["type"], properties: { type: schemaOf(typeName, "type"), at }, allOf };
}

const when = (condition: Schema, then: Schema, otherwise: Schema): Schema => ({ if: condition, then, else: otherwise });

export function suiteSchema(): Schema {
  const definitions: Record<string, Schema> = {
    file: { description: "That file's content.", ...schemaOf(fileReference, "file") },
    placeholder: { anyOf: [{ type: "string", pattern: "\\{\\{" }, reference("file")] },
  };
  const suiteOf = (name: string, check: Validator<unknown>): Schema =>
    schemaOf(named(name, check), name, { definitions, substitute: reference("file") });
  const having = (key: string): Schema => ({ required: [key] });
  definitions.assertion = assertionSchema(definitions);
  definitions.suite = when(
    having("pairs"),
    suiteOf("testSuite", testSuite),
    when(
      having("tasks"),
      suiteOf("scoreSuite", scoreSuite),
      when(having("$file"), reference("file"), suiteOf("outputSuite", outputSuiteAsData)),
    ),
  );
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "A replaygate suite file",
    ...when({ type: "array" }, { type: "array", items: reference("suite"), minItems: 1 }, reference("suite")),
    definitions,
  };
}
