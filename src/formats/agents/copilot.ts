// Reads what `copilot --output-format json` prints, and its `--usage-output-file`.
import { type Json, type JsonObject, parseJson } from "../../core/basics/json.js";
import { eventsIn, listIn, objectOf, type Reading, type Step, textsIn, toolFacts, totalOf } from "./events.js";

function patchedFiles(patch: Json): string[] | undefined {
  const headers = typeof patch === "string" ? [...patch.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)$/gm)] : [];
  return headers.length > 0 ? textsIn(headers.map((header) => header[1]?.trim())) : undefined;
}

const TOOLS = {
  readers: { view: "path" },
  writers: { create: "path", edit: "path", apply_patch: patchedFiles },
  searches: /^(?:grep|rg)$/,
  fileless:
    /^(?:glob|skill|task|list_agents|read_agent|write_agent|update_todo|report_intent|tool_search_tool|web_fetch|web_search|fetch_copilot_cli_documentation)$/,
};

const dataOf = (events: readonly JsonObject[], type: string): JsonObject[] =>
  events.filter((event) => event.type === type).map((event) => objectOf(event.data));

function stepsOf(events: readonly JsonObject[]): Step[] {
  const ends = new Map(dataOf(events, "tool.execution_complete").map((end) => [end.toolCallId, end]));
  const parents = new Set(events.map((event) => objectOf(event.data).parentToolCallId));
  return dataOf(events, "tool.execution_start").map(({ toolCallId, toolName, arguments: args = {} }) => {
    const end = ends.get(toolCallId);
    const isRefused = objectOf(end?.error).code === "denied";
    const outcome = !end ? "unfinished" : end.success === true ? "done" : isRefused ? "refused" : "failed";
    return { name: String(toolName), args, outcome, isHidden: toolName === "task" && !parents.has(toolCallId) };
  });
}

/** The stream itself has no token counts. */
export function readCopilotEvents(stream: string, usageFile = ""): Reading | undefined {
  const events = eventsIn(stream);
  const result = events?.findLast((event) => event.type === "result");
  if (!events || !result) return undefined;
  const own = events.filter((event) => event.agentId === undefined);
  const last = own.findLast((event) => event.type === "assistant.message" || event.type === "session.error");
  const { content, message } = objectOf(last?.data);
  if (last?.type === "session.error") return { error: String(message) };
  if (result.exitCode !== 0) return { error: `its session ended with code ${result.exitCode}` };
  if (typeof content !== "string" || listIn(objectOf(last?.data).toolRequests).length > 0)
    return { error: "it stopped before it gave an answer" };
  const metrics = objectOf(objectOf(parseJson(usageFile)?.value).modelMetrics);
  const figures = Object.values(metrics).map((model) => objectOf(objectOf(model).usage));
  const usage = { inputTokens: totalOf(figures, "inputTokens"), outputTokens: totalOf(figures, "outputTokens") };
  const answering = textsIn(dataOf(events, "assistant.message").map(({ model }) => model));
  const models = [...new Set([...Object.keys(metrics), ...answering])].sort();
  const loaded = dataOf(own, "session.skills_loaded").at(-1);
  const skills = listIn(loaded?.skills).map(objectOf);
  return {
    facts: {
      answer: content,
      ...toolFacts(stepsOf(events), TOOLS),
      // A provider that counts nothing is reported as 0, and no request has no input.
      ...(usage.inputTokens ? { usage } : {}),
      ...(models.length > 0 && { models }),
    },
    skills: loaded && textsIn(skills.filter(({ enabled }) => enabled !== false).map(({ name }) => name)),
  };
}
