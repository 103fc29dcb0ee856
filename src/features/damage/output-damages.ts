// Damages an output in the ways in which a model's output really goes wrong.
import { mapTexts } from "../../assertions/json-path.js";
import { canonical, isRecord, type Json, type JsonObject, jsonType, parseJson } from "../../core/basics/json.js";
import { answerIn } from "../../formats/responses/answer.js";
import { readToolCalls, type ToolCall } from "../../formats/responses/tool-calls.js";
import { type Field, fieldsOf, positionOf, replaced } from "./fields.js";

export interface Damage {
  damage: string;
  field?: string;
  output: Json;
  /** An assertion that would notice. */
  remedy: string;
}

const REFUSAL = "I'm sorry, but I can't help with that request.";

/** Gives the damages to an output as a whole. `isJson` says whether the assertions see JSON data. */
export function wholeDamages(output: Json, isJson: boolean): Damage[] {
  if (typeof output !== "string") {
    return [
      { damage: "empty", output: Array.isArray(output) ? [] : {}, remedy: "hasFields([...])" },
      { damage: "refusal", output: REFUSAL, remedy: "isJson()" },
    ];
  }
  const points = [...output];
  const cut = points.slice(0, Math.floor(points.length * 0.6)).join("");
  const orJson = (remedy: string): string => (isJson ? "isJson()" : remedy);
  const fenced = `\`\`\`${isJson ? "json" : ""}\n${output}\n\`\`\``;
  const fence = { damage: "fence", output: fenced, remedy: orJson("forbid({ fence: /^```/ })") };
  return [
    { damage: "empty", output: "", remedy: orJson("textLength({ min: 1 })") },
    { damage: "cut-off", output: cut, remedy: orJson("endsWith(...), or matches(/[.!?]\\s*$/)") },
    { damage: "refusal", output: REFUSAL, remedy: orJson("not(isRefusal({ threshold: 0.8 }))") },
    // A model does not put a fence around a fence.
    ...(output.trimStart().startsWith("```") ? [] : [fence]),
  ];
}

function answerText(root: Json): string | undefined {
  const answer = answerIn(root);
  return answer && "text" in answer && !answer.areCalls ? answer.text : undefined;
}

/** Gives those damages to the answer inside an SDK's whole result. An answer that comes in several pieces gets none. */
export function sdkAnswerDamages(root: Json): Damage[] {
  const answer = answerText(root);
  if (!answer) return [];
  return wholeDamages(answer, parseJson(answer) !== undefined)
    .map((damage) => ({ ...damage, output: mapTexts(root, (text) => (text === answer ? damage.output : text)) }))
    .filter(({ output }) => answerText(output) !== answer);
}

export const swapDamage = (other: Json): Damage => ({
  damage: "swap",
  output: other,
  remedy: "an assertion of the case's own, such as equals(...) or contains(...)",
});

/** Gives what a model might write in place of the right type: a number in quotes, or null for text. */
function retyped(value: Json): Json {
  if (value === null) return 0;
  return typeof value === "string" ? null : typeof value === "object" ? canonical(value) : String(value);
}

function altered(value: Json): Json | undefined {
  if (typeof value === "number") return value * 10 + 1;
  if (typeof value === "boolean") return !value;
  return typeof value === "string" ? "unknown" : undefined;
}

function fieldDamages(root: Json, { path, steps, value }: Field): Damage[] {
  const quoted = JSON.stringify(path);
  const at = (damage: string, other: Json | undefined, remedy: string): Damage => ({
    damage,
    field: path,
    output: replaced(root, steps, other),
    remedy,
  });
  const wrong = altered(value);
  return [
    ...(typeof steps.at(-1) === "string" ? [at("drop-field", undefined, `hasFields([${quoted}])`)] : []),
    at("retype-field", retyped(value), `fieldType(${quoted}, "${jsonType(value)}")`),
    ...(wrong === undefined ? [] : [at("wrong-value", wrong, `fieldConstraint(${quoted}, { ... }), or equals(...)`)]),
  ];
}

export const STRAY_TOOL = "delete_everything";

export const EXTRA_CALL = { damage: "extra-tool-call", remedy: "toolCalls({ allow: [...] })" };
export const DROPPED_CALL = { damage: "drop-tool-call", remedy: "toolCalls({ require: [...] }), or its count" };

function renamed(item: JsonObject, name: string): JsonObject {
  const rename = ([key, value]: [string, Json]): [string, Json] => {
    if ((key === "name" || key === "toolName") && value === name) return [key, STRAY_TOOL];
    if (key === "type" && value === `tool-${name}`) return [key, `tool-${STRAY_TOOL}`];
    if (key === "type" && value === `${name}_call`) return [key, `${STRAY_TOOL}_call`];
    return [key, isRecord(value) && /^(?:function(?:_call|Call)?|custom)$/.test(key) ? renamed(value, name) : value];
  };
  return Object.fromEntries(Object.entries(item).map(rename));
}

function toolCallDamages(root: Json, { name, item }: ToolCall): Damage[] {
  const position = positionOf(root, item) ?? [];
  const list = position.slice(0, -1).reduce((value, step) => (value as JsonObject)[step] as Json, root);
  // A lone call, in no list, can only be exchanged.
  if (!Array.isArray(list)) return position.length === 0 ? [{ ...EXTRA_CALL, output: renamed(item, name) }] : [];
  const others = list.filter((each) => each !== item);
  const withList = (items: Json[]): Json => replaced(root, position.slice(0, -1), items);
  return [
    { ...EXTRA_CALL, output: withList([...list, renamed(item, name)]) },
    { ...DROPPED_CALL, output: withList(others) },
  ];
}

/** Adds a tool call to the message of a response that had none. */
function firstToolCall(root: Json): Damage[] {
  const stray = { type: "function", function: { name: STRAY_TOOL, arguments: "{}" } };
  const places: Pick<Field, "steps" | "value">[] = [{ steps: [], value: root }, ...fieldsOf(root)];
  const candidates = places.flatMap(({ steps, value }): Json[] => {
    if (!isRecord(value) && !Array.isArray(value)) return [];
    const grown = Array.isArray(value) ? [...value, stray] : { ...value, tool_calls: [stray] };
    return [replaced(root, steps, grown)];
  });
  const output = candidates.find((each) => readToolCalls(each)?.length === 1);
  return output === undefined ? [] : [{ damage: "extra-tool-call", output, remedy: "toolCalls({ allow: [] })" }];
}

/**
 * Gives the damages to the parts of JSON data. In a provider's response only the tool calls are damaged, since the
 * model did not write the other fields.
 */
export function partDamages(root: Json): Damage[] {
  const calls = readToolCalls(root);
  if (!calls) return fieldsOf(root).flatMap((field) => fieldDamages(root, field));
  const last = calls.at(-1);
  return last ? toolCallDamages(root, last) : firstToolCall(root);
}
