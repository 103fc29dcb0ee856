// Reads what `claude -p --output-format stream-json --verbose` prints.
import type { JsonObject } from "../../core/basics/json.js";
import { eventsIn, listIn, objectOf, type Reading, type Step, textsIn, toolFacts, totalOf } from "./events.js";

const TOOLS = {
  readers: { Read: "file_path" },
  writers: { Write: "file_path", Edit: "file_path", NotebookEdit: "notebook_path" },
  searches: /^Grep$/,
  fileless: /^(?:Glob|Skill|Agent|Task|TodoWrite|ToolSearch|WebFetch|WebSearch)$/,
};

const blocksOf = (event: JsonObject, type: string): JsonObject[] =>
  listIn(objectOf(event.message).content)
    .map(objectOf)
    .filter((block) => block.type === type);

function stepsOf(events: readonly JsonObject[]): Step[] {
  const denials = events.flatMap((event) => listIn(event.permission_denials));
  const denied = new Set(denials.map((denial) => objectOf(denial).tool_use_id));
  const parents = new Set(events.map((event) => event.parent_tool_use_id));
  const results = new Map(
    events.flatMap((event) => blocksOf(event, "tool_result").map((block) => [block.tool_use_id, { block, event }])),
  );
  return events
    .flatMap((event) => blocksOf(event, "tool_use"))
    .map(({ id, name, input = {} }) => {
      const { block, event } = results.get(id) ?? {};
      const isRefused = denied.has(id) || /^<tool_use_error>.*No such tool/.test(String(block?.content));
      const outcome = !block ? "unfinished" : !block.is_error ? "done" : isRefused ? "refused" : "failed";
      const delegates = name === "Agent" || name === "Task" || objectOf(event?.tool_use_result).status === "forked";
      return { name: String(name), args: input, outcome, isHidden: delegates && !parents.has(id) };
    });
}

export function readClaudeEvents(stream: string): Reading | undefined {
  const events = eventsIn(stream);
  const results = events?.filter((event) => event.type === "result") ?? [];
  const last = results.at(-1);
  if (!events || !last) return undefined;
  // `success` also stands beside an API error.
  const failed = results.find((result) => result.subtype !== "success" || result.is_error !== false);
  if (failed) return { error: textsIn([failed.result, ...listIn(failed.errors)]).join(" ") || String(failed.subtype) };
  if (typeof last.result !== "string") return undefined;
  // The result's own `usage` leaves out subagents.
  const byModel = objectOf(last.modelUsage);
  const models = Object.values(byModel).map(objectOf);
  const usage = {
    inputTokens: totalOf(models, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
    outputTokens: totalOf(models, "outputTokens"),
    cost: totalOf(models, "costUSD"),
  };
  const skills = events.find((event) => event.subtype === "init")?.skills;
  return {
    facts: {
      answer: last.result,
      ...toolFacts(stepsOf(events), TOOLS),
      // A provider that counts nothing is reported as 0, and no request has no input.
      ...(usage.inputTokens ? { usage } : {}),
      ...(models.length > 0 && { models: Object.keys(byModel).sort() }),
    },
    skills: Array.isArray(skills) ? textsIn(skills) : undefined,
  };
}
