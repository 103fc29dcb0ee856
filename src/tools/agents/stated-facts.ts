// What a command or a script says that it did.
import { type Json, toJson } from "../../core/basics/json.js";
import * as v from "../../core/basics/validate.js";
import type { AgentFacts, FileAccess } from "../../formats/agents/facts.js";

const json: v.Validator<Json> = (value) => toJson(value);

export const STATED = {
  toolCalls: v.optional(v.listOf(v.shape({ name: v.text, args: v.optional(json), failed: v.optional(v.flag) }))),
  read: v.optional(v.listOf(v.text)),
  usage: v.optional(
    v.shape({
      inputTokens: v.optional(v.wholeFrom(0)),
      outputTokens: v.optional(v.wholeFrom(0)),
      cost: v.optional(v.numberIn(0, Number.MAX_SAFE_INTEGER)),
    }),
  ),
  models: v.optional(v.listOf(v.text)),
};

export const statedFacts = v.shape({ ...STATED, written: v.optional(v.listOf(v.text)) });

export function factsFrom(stated: Partial<v.Checked<typeof statedFacts>>, answer: string): AgentFacts {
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
