// The counterpart of each of promptfoo's assertion types. A type that is not listed here is not brought.
import { errorMessage } from "../../core/basics/errors.js";
import { canonical, isRecord } from "../../core/basics/json.js";
import { groupBy } from "../../core/basics/text.js";
import { cannot, listed, type Settings } from "./move.js";
import { yamlIfValid } from "./runtime/files.js";
import { type Code, call, code, options } from "./source.js";

/** An assertion of promptfoo, with its value filled in. */
export interface Given {
  /** The value as it goes into the suite, where it may be code that reads a file. */
  value: unknown;
  // biome-ignore lint/suspicious/noExplicitAny: the function that gets it checks it
  today: any;
  threshold: number | undefined;
  vars: Settings;
  /** The retrieved passages. */
  context: unknown;
  /** Gives the provider and the model for embeddings. */
  embedder(): object;
  /** The tools that the test's providers are given. */
  tools: Settings[];
  isNegated: boolean;
}

export interface Counterpart {
  make(given: Given): Code;
  /** How the verdict can differ from promptfoo's, or what it needs. */
  remark?: string;
  /** `make` also writes the `not-` form, whose score in a set is not the 0 or 1 that `not` gives. */
  negatesItself?: true;
}

const textOf = ({ value, today }: Given): unknown =>
  typeof today === "string"
    ? value
    : typeof today === "object" || today === undefined
      ? cannot("its value must be text")
      : String(today);

/** A text stands for the values between its commas. A value in double quotes may hold a comma. */
function textsOf({ value, today }: Given): unknown {
  if (Array.isArray(today)) return today.every((each) => typeof each === "string") ? value : today.map(String);
  if (typeof today !== "string") cannot("its value must be a list or text");
  return Array.from(today.matchAll(/"((?:\\["\\]|""|[^"])*)"|[^,\s][^,]*/g), ([bare, quoted]) =>
    quoted === undefined ? bare.trim() : quoted.replace(/\\(["\\])|"(")/g, "$1$2"),
  );
}

function patternOf(given: Given): unknown {
  const source = textOf(given);
  if (typeof source !== "string") return source;
  try {
    const pattern = new RegExp(source || cannot("it is empty"));
    return { ...code(String(pattern)), value: pattern };
  } catch (error) {
    return cannot(errorMessage(error));
  }
}

function schemaOf({ value, today }: Given): object | undefined {
  const schema = typeof today === "string" && today ? yamlIfValid(today) : today;
  if (today && !isRecord(schema)) cannot("its value is not a JSON Schema");
  return today ? { schema: schema === today ? value : schema } : undefined;
}

const containing = (read: (given: Given) => unknown, settings?: object): Counterpart => ({
  make: (given) => call("contains", read(given), settings),
});

/** With no threshold, or one of 0, most of promptfoo's graded checks cannot fail. They get the judge's usual one. */
const judged = (name: string, args: (given: Given) => unknown[], asks = false): Counterpart => ({
  make: (given) =>
    call(
      name,
      ...args(given),
      options({ threshold: given.threshold || undefined, question: asks ? given.vars.query : undefined }),
    ),
  remark: "is scored with replaygate's own prompt, and must reach 0.7 where it had no threshold",
});

const rubric = judged("judge", ({ value, today }) => [
  typeof today === "string" ? value : Array.isArray(today) ? today.join("\n") : JSON.stringify(today),
]);
const factuality = judged("matchesReference", (given) => [textOf(given)]);
const contextOf = ({ context }: Given): unknown => context ?? cannot("it has no context variable or contextTransform");

const overlap = (name: string, usual: number): Counterpart => ({
  make: ({ value, threshold, isNegated }) =>
    call(name, value, options({ threshold: threshold ?? usual, negate: isNegated || undefined })),
  negatesItself: true,
});

const similar: Counterpart = {
  make: ({ value, threshold = 0.75, embedder }) => call("embeddingSimilarity", value, { ...embedder(), threshold }),
};

const onTools = (make: Counterpart["make"]): Counterpart => ({
  make,
  remark: "reads the tool calls in the model's responses or in the output, and not a trace",
});

function toolName(step: unknown): string {
  const name = isRecord(step) ? (step.name ?? step.pattern) : step;
  return typeof name === "string" ? name : cannot("a tool has no name");
}

/** Gemini writes a schema's types in capitals, and allows null with `nullable`. */
function asJsonSchema(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(asJsonSchema);
  if (!isRecord(schema)) return schema;
  const inner = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, asJsonSchema(value)]));
  if (typeof inner.type !== "string") return inner;
  const { nullable, propertyOrdering: _order, ...rest } = inner;
  const type = inner.type.toLowerCase();
  return { ...rest, type: nullable ? [type, "null"] : type };
}

/** Lists the functions in a tool of any vendor, each with the schema of its arguments. */
function functionsIn(tool: Settings): { name: string; schema: unknown }[] {
  const ofGemini: Settings[] | undefined = tool.functionDeclarations ?? tool.function_declarations;
  if (ofGemini)
    return ofGemini.map((each) => ({
      name: toolName(each),
      schema: each.parametersJsonSchema ?? asJsonSchema(each.parameters),
    }));
  const own = tool.function ?? tool;
  return [{ name: toolName(own), schema: own.parameters ?? own.input_schema }];
}

const validCalls: Counterpart = {
  make({ tools }) {
    const byName = groupBy(tools.flatMap(functionsIn), ({ name }) => name);
    if (byName.size === 0) cannot("its providers have no tools");
    // A case has the same assertions for each provider, so a call must fit the schema that each of them has.
    const schemas = [...byName].map(([name, alike]) => {
      const all = [...new Map(alike.flatMap(({ schema }) => (schema ? [[canonical(schema), schema]] : []))).values()];
      return [name, all.length > 1 ? { allOf: all } : all[0]];
    });
    const allow = [...byName.keys()];
    return call("toolCalls", { allow, count: { "*": { min: 1 } }, schemas: options(Object.fromEntries(schemas)) });
  },
  remark: "has a copy of the tools' schemas. When you edit a tool, edit that too",
};

export const COUNTERPARTS: Record<string, Counterpart> = {
  contains: containing(textOf),
  icontains: containing(textOf, { ignoreCase: true }),
  "contains-all": containing(textsOf),
  "icontains-all": containing(textsOf, { ignoreCase: true }),
  "contains-any": containing(textsOf, { any: true }),
  "icontains-any": containing(textsOf, { any: true, ignoreCase: true }),
  equals: { make: (given) => call("equals", typeof given.today === "object" ? given.value : textOf(given)) },
  regex: { make: (given) => call("matches", patternOf(given)) },
  "starts-with": { make: (given) => call("startsWith", textOf(given)) },
  "is-json": { make: (given) => call("isJson", schemaOf(given)) },
  "contains-json": { make: (given) => call("containsJson", schemaOf(given)) },
  "word-count": {
    make: ({ today }) => call("wordCount", isRecord(today) ? today : { min: Number(today), max: Number(today) }),
  },
  levenshtein: { make: (given) => call("levenshtein", textOf(given), given.threshold ?? 5) },
  latency: { make: ({ threshold }) => call("maxLatency", threshold) },
  cost: {
    make: ({ threshold }) => call("maxCost", threshold),
    remark: "needs prices in the suite, unless the provider gives a cost",
  },
  "is-refusal": {
    make: ({ isNegated }) => call("isRefusal", options({ negate: isNegated || undefined })),
    negatesItself: true,
  },
  "rouge-n": overlap("rougeN", 0.75),
  "rouge-l": {
    make: () => cannot("promptfoo splits sentences by rules of its own. replaygate's rouge gives other scores"),
  },
  bleu: overlap("bleu", 0.5),
  similar,
  "similar:cosine": similar,
  "llm-rubric": rubric,
  "g-eval": rubric,
  "model-graded-closedqa": rubric,
  factuality,
  "model-graded-factuality": factuality,
  "answer-relevance": judged("isRelevant", () => [], true),
  "context-faithfulness": judged("isFaithful", (given) => [contextOf(given)]),
  "context-recall": judged("contextRecall", (given) => [contextOf(given), textOf(given)]),
  "context-relevance": judged("contextRelevance", (given) => [contextOf(given)], true),
  "is-valid-openai-tools-call": validCalls,
  "is-valid-openai-function-call": validCalls,
  "is-valid-function-call": validCalls,
  "tool-call-f1": onTools((given) => {
    if ((given.threshold ?? 1) < 1) cannot("only a threshold of 1 has a counterpart");
    return call("toolCalls", { allow: textsOf(given), require: textsOf(given) });
  }),
  "trajectory:tool-used": onTools(({ today, isNegated }) => {
    if (isRecord(today)) {
      const { max, min = max === undefined ? 1 : undefined } = today;
      return call("toolCalls", { count: { [toolName(today)]: options({ min, max }) } });
    }
    const each = listed(today).map((name) => call("toolCalls", { require: [toolName(name)] }));
    if (each.length === 1) return each[0] as Code;
    return isNegated ? call("anyOf", each) : call("toolCalls", { require: today });
  }),
  "trajectory:tool-sequence": onTools(({ today }) =>
    call("trajectory", listed(today?.steps ?? today).map(toolName), {
      match: today?.mode === "exact" ? "exact" : "in-order",
    }),
  ),
  "trajectory:tool-args-match": onTools(({ today }) => {
    const wanted = { name: toolName(today), args: today.args ?? today.arguments ?? cannot("it has no arguments") };
    if (today.defaults || today.ignore) cannot("its defaults and ignored arguments have no counterpart");
    return call("trajectory", [wanted], options({ match: "superset", exactArgs: today.mode === "exact" || undefined }));
  }),
};
