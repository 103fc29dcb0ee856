// What a command or a script says that it did.
import { type Json, toJson } from "../../core/basics/json.js";
import {
  type Checked,
  flag,
  listOf,
  numberIn,
  optional,
  shape,
  text,
  type Validator,
  wholeFrom,
} from "../../core/basics/validate.js";
import type { AgentFacts, FileAccess } from "../../formats/agents/facts.js";

const json: Validator<Json> = (value) => toJson(value);

export const STATED = {
  toolCalls: optional(listOf(shape({ name: text, args: optional(json), failed: optional(flag) }))),
  read: optional(listOf(text)),
  usage: optional(
    shape({
      inputTokens: optional(wholeFrom(0)),
      outputTokens: optional(wholeFrom(0)),
      cost: optional(numberIn(0, Number.MAX_SAFE_INTEGER)),
    }),
  ),
  models: optional(listOf(text)),
};

export const statedFacts = shape({ ...STATED, written: optional(listOf(text)) });

export function factsFrom(stated: Partial<Checked<typeof statedFacts>>, answer: string): AgentFacts {
  const access = (paths: string[] | undefined): FileAccess | undefined => paths && { paths, tried: [], unseen: [] };
  return {
    answer,
    toolCalls: stated.toolCalls?.map(({ name, args = {}, failed }) => ({ name, args, ...(failed && { failed }) })),
    read: access(stated.read),
    written: access(stated.written),
    usage: stated.usage,
    models: stated.models,
  };
}
