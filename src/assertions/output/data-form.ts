// How an assertion is written in a JSON or YAML suite: `{ "type": "has-fields", "paths": ["total"] }`.
// An assertion declares this beside its function. The loader and the JSON Schemas are made from the declaration.
import type { Members, Validator } from "../../core/basics/validate.js";
import type { Assertion } from "./output.js";

type MakeAssertion = (...values: never[]) => Assertion;

/**
 * Give the validators that the function itself uses, so that the schema says what the function accepts.
 * Two names of keys have a meaning. What is under `text`, `pattern` or `patterns` is looked for in the output, so it
 * loses the line break that ends a YAML block. What a placeholder puts into `pattern` or `patterns` is escaped.
 */
export interface DataForm {
  /** The sentence that an editor shows. */
  description: string;
  /** The keys that become the function's arguments, in order. */
  args?: Members;
  /** For a combination, the arguments that hold other assertions. `part` turns one of those from data into an assertion. */
  parts?(part: Validator<Assertion>): Members;
  /** The keys that are gathered into the last argument. */
  options?: { members: Members };
  /** Further keys whose texts are looked for in the output. */
  sought?: readonly string[];
  /** The keys in which `{{output.context}}` and the like can stand. The function itself fills those in. */
  fromOutput?: readonly string[];
  /** Is called in place of the function, where that takes its arguments in another way. */
  make?: MakeAssertion;
}

/** Lets a data suite use an assertion. Its `type` there is the name that `table.ts` exports, in kebab case. */
export function addDataForm(make: MakeAssertion, form: DataForm): void {
  Object.defineProperty(make, "dataForm", { value: form });
}

export const dataFormOf = (make: MakeAssertion & { dataForm?: DataForm }): DataForm | undefined => make.dataForm;
