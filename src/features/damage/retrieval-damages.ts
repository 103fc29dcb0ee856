// Damages an output that holds an answer with the context that was retrieved for it, such as `{ answer, context }`.
import { CITATION } from "../../assertions/retrieval/citations.js";
import { isRecord, type Json } from "../../core/basics/json.js";
import { readToolCalls } from "../../formats/responses/tool-calls.js";
import { type Field, fieldsOf, replaced } from "./fields.js";
import { type Damage, wholeDamages } from "./output-damages.js";

/** The fields of such an output. */
export interface Retrieval {
  root: Json;
  context: Field;
  answer: Field | undefined;
  citations: Field | undefined;
}

const CONTEXT = /^(?:contexts?|passages|chunks|docs|(?:source_?)?documents|sources|retrieved\w*)$/i;
const ANSWER = /^(?:answer|reply|response|result|output|text)$/i;

const isNamed = (field: Field, name: RegExp): boolean => name.test(String(field.steps.at(-1)));
const hasItems = ({ value }: Field): boolean => (Array.isArray(value) || typeof value === "string") && value.length > 0;

/** Finds the fields by their usual names. `declared` has the paths that the suite's assertions take a context from. */
export function retrievalIn(root: Json, declared: readonly string[]): Retrieval | undefined {
  const fields = fieldsOf(root);
  const candidates = fields.filter(({ value }) => Array.isArray(value) || typeof value === "string");
  const context =
    candidates.find(({ path }) => declared.includes(path)) ?? candidates.find((field) => isNamed(field, CONTEXT));
  // An SDK's result has an empty list of sources, whether or not the app retrieves anything.
  if (!context || (!hasItems(context) && readToolCalls(root))) return undefined;
  const others = fields.filter(({ steps }) => context.steps.some((step, index) => step !== steps[index]));
  return {
    root,
    context,
    answer: others.find((field) => typeof field.value === "string" && isNamed(field, ANSWER)),
    citations: others.find((field) => Array.isArray(field.value) && isNamed(field, /^citations$/i)),
  };
}

function damageTo(root: Json, { path, steps }: Field, damage: string, value: Json, remedy: string): Damage {
  return { damage, field: path, output: replaced(root, steps, value), remedy };
}

const aimed = ({ path }: Field, assertion: string): string => `at(${JSON.stringify(path)}, ${assertion})`;
const placeholder = ({ path }: Field): string => JSON.stringify(`{{output${path.startsWith("[") ? "" : "."}${path}}}`);

function contextDamages({ root, context }: Retrieval, other: Retrieval | undefined): Damage[] {
  const { value } = context;
  const hasIds = Array.isArray(value) && value.some((passage) => isRecord(passage) && "id" in passage);
  const remedy = hasIds ? `recallAtK(${placeholder(context)}, [...], { k })` : aimed(context, "contains(...)");
  const passages = Array.isArray(value) && value.length > 1 ? value : undefined;
  const ranking = hasIds ? `reciprocalRank(${placeholder(context)}, [...])` : `at("${context.path}[0]", contains(...))`;
  return [
    damageTo(root, context, "empty-context", Array.isArray(value) ? [] : "", remedy),
    ...(other && hasItems(other.context) ? [damageTo(root, context, "swap-context", other.context.value, remedy)] : []),
    ...(passages ? [damageTo(root, context, "drop-passage", passages.slice(1), remedy)] : []),
    ...(passages ? [damageTo(root, context, "reverse-context", [...passages].reverse(), ranking)] : []),
  ];
}

function answerDamages({ root, answer }: Retrieval, other: Retrieval | undefined): Damage[] {
  if (!answer) return [];
  const swapped = other?.answer && damageTo(root, answer, "swap", other.answer.value, aimed(answer, "contains(...)"));
  return [
    ...wholeDamages(answer.value, false).map(({ damage, output, remedy }) =>
      damageTo(root, answer, damage, output, aimed(answer, remedy)),
    ),
    ...(swapped ? [swapped] : []),
  ];
}

/** Gives a citation of a passage that does not exist, in the form of a real one. */
function invented(citation: Json): Json {
  if (isRecord(citation)) return { ...citation, id: invented(citation.id ?? "") };
  if (typeof citation === "number") return 99_999;
  return /^\d+$/.test(String(citation)) ? "99999" : "no-such-passage";
}

function citationDamages({ root, context, answer, citations }: Retrieval): Damage[] {
  const both = (field: Field, none: Json, wrong: Json): Damage[] => {
    const remedy = aimed(field, `hasCitations(${placeholder(context)})`);
    return [
      damageTo(root, field, "drop-citations", none, remedy),
      damageTo(root, field, "wrong-citation", wrong, remedy),
    ];
  };
  const text = String(answer?.value ?? "");
  const last = [...text.matchAll(CITATION)].filter(([, inside]) => inside !== undefined).at(-1);
  const listed = (citations?.value ?? []) as Json[];
  const damages: Damage[] = [];
  if (answer && last) {
    const uncited = text.replace(CITATION, (whole, inside) => (inside === undefined ? whole : ""));
    const [before, after] = [text.slice(0, last.index), text.slice(last.index + last[0].length)];
    damages.push(...both(answer, uncited, `${before}[${invented(last[1] as string)}]${after}`));
  }
  if (citations && listed.length > 0)
    damages.push(...both(citations, [], [...listed.slice(0, -1), invented(listed.at(-1) as Json)]));
  return damages;
}

/** `other` lends its answer and its context for a swap. */
export const retrievalDamages = (own: Retrieval, other: Retrieval | undefined): Damage[] => [
  ...answerDamages(own, other),
  ...contextDamages(own, other),
  ...citationDamages(own),
];

/** Takes the answer away and leaves the context, for an assertion that would find its text there. */
export function contextOnlyDamage({ root, answer }: Retrieval, assertion: string): Damage | undefined {
  if (!answer) return undefined;
  const remedy = `${aimed(answer, "...")} around ${assertion}, which the context alone meets`;
  return damageTo(root, answer, "context-only", "No idea.", remedy);
}
