// Divides a request to a model into the parts that a person would name, so that a message can say which one changed.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import type { ModelRequest } from "./apis.js";
import { fields, objects, textOf } from "./exact-json.js";
import { PLAIN } from "./protocols.js";

export type Part = [label: string, value: Json];

const SYSTEM = /^(?:system|instructions|systemInstruction|system_instruction)$/;
const TOOLS = /^(?:tools|functions|toolConfig)$/;
const INPUT = /^(?:input|inputs|inputText|prompt|query|documents|texts|instances|requests|content|file|image)$/;

/** Gives a message with the blocks and calls in it, each without the wrapper that Gemini and Bedrock put around it. */
const itemsOf = (message: JsonObject): JsonObject[] =>
  [message, ...[message.content, message.parts, message.tool_calls].flatMap(objects)].map((item) =>
    item.toolUse || item.toolResult ? fields(item.toolUse ?? item.toolResult) : item,
  );

/** Says who a message is from. `tools` has the name of each earlier call by its id, and gains those of this message. */
function describe(message: JsonObject, tools: Map<Json | undefined, string>): string {
  const results = new Set<string>();
  for (const item of itemsOf(message)) {
    const name = textOf(item.name ?? fields(item.function).name);
    const id = item.tool_call_id ?? item.tool_use_id ?? item.toolUseId ?? item.call_id ?? item.id;
    const isResult =
      /^(?:tool|function)$/.test(textOf(item.role)) ||
      /^tool_result$|_call_output$/.test(textOf(item.type)) ||
      ("toolUseId" in item && !name);
    if (item.functionResponse) results.add(textOf(fields(item.functionResponse).name));
    else if (isResult) results.add(textOf(item.tool_name) || name || (tools.get(id) ?? ""));
    else if (name) tools.set(id, name);
  }
  const names = [...results].filter(Boolean).sort();
  if (names.length > 1) return `the results of the tools ${names.join(", ")}`;
  if (results.size > 0) return names[0] ? `the result of the tool ${names[0]}` : "the result of a tool";
  if (message.role === "user" || (message.role ?? message.type) === undefined) return "from the user";
  return isSystem(message) ? "from the system" : "from the model";
}

const isSystem = (message: Json): boolean => /^(?:system|developer)$/.test(textOf(fields(message).role));

/** Lists the parts that the request has. A change to an earlier one is more likely the cause of the others. */
export function requestParts({ api, path, model, body }: ModelRequest): Part[] {
  const talk = ["messages", "contents", ...(api.protocol === PLAIN ? [] : ["input"])].find((key) => key in body);
  const all = talk === undefined ? [] : [body[talk] as Json].flat();
  const opening = all.findIndex((message) => !isSystem(message));
  const system = all.splice(0, opening < 0 ? all.length : opening);
  const rest = Object.entries(body).filter(([key]) => key !== talk && key !== "model");
  const part = (label: string, isIn: (key: string) => boolean, more: Json[] = []): Part[] => {
    const members = rest.filter(([key]) => isIn(key));
    return members.length + more.length === 0 ? [] : [[label, [Object.fromEntries(members), ...more]]];
  };
  const tools = new Map<Json | undefined, string>();
  return [
    ["the model", [model ?? null, api.path.exec(path.split(" ")[0] as string)?.groups?.model ?? null]],
    ...part("the system message", (key) => SYSTEM.test(key), system),
    ...part("the tools", (key) => TOOLS.test(key)),
    ...part("the settings", (key) => ![SYSTEM, TOOLS, INPUT].some((known) => known.test(key)), [path]),
    ...part("the input", (key) => INPUT.test(key)),
    ...all.map(
      (message, at): Part => [`message ${at + 1} (${describe(isRecord(message) ? message : {}, tools)})`, message],
    ),
  ];
}
