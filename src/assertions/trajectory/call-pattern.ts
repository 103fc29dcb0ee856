// How an assertion names a tool call: by the tool's name, alone or with arguments.
import { nameGlob } from "../../core/basics/glob.js";
import { isRecord, type Json, toJson } from "../../core/basics/json.js";
import { anything, either, optional, refine, reject, shape, text, type Validator } from "../../core/basics/validate.js";
import type { ToolCall } from "../../formats/responses/tool-calls.js";
import { differences } from "../output/equals.js";

/** A tool's name, which may be a glob, alone or with arguments that the call must include. */
export type CallPattern = string | { name: string; args?: unknown };

export interface Pattern {
  name: string;
  args?: Json | undefined;
}

/** No provider allows these signs in a name, so a ban that has one could never match. */
const toolName = refine(text, (name, where) => {
  if (/[,|]|^\/.*\/\w*$/.test(name.replace(/\{[^{}]*\}/g, "")))
    reject(where, `is "${name}", which is no tool's name. Give a list of names or of globs such as "delete_*".`);
  return name;
});

export const PATTERN_MEMBERS = { name: toolName, args: optional(refine(anything, (value) => toJson(value))) };

export const nameAlone = refine(toolName, (name) => ({ name }));

export const callPattern: Validator<Pattern> = either(isRecord, shape(PATTERN_MEMBERS), nameAlone);

export const described = ({ name, args }: Pattern): string =>
  args === undefined ? name : `${name} with those arguments`;

export const placeOf = (calls: readonly ToolCall[], call: ToolCall): string =>
  `call ${calls.indexOf(call) + 1} (${call.name})`;

/** With `isExact`, a call must have no arguments beyond those that the pattern gives. */
export function matcher({ name, args }: Pattern, isExact = false): (call: ToolCall) => boolean {
  const hasName = nameGlob(name);
  return (call) =>
    hasName(call.name) &&
    (args === undefined || differences(call.args, args, { subset: !isExact }).next().done === true);
}
