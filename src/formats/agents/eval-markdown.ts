// An `*.eval.md` file as the data that the builder also makes. Its keys are checked later, in one place for both.
import { isRecord, type Json, type JsonObject } from "../../core/basics/json.js";
import { suggest } from "../../core/basics/text.js";
import { shape } from "../../core/basics/validate.js";
import { lineAt, stopAt } from "../decode.js";
import { asMeant, checkComment } from "../yaml/as-meant.js";
import type { Node } from "../yaml/node.js";
import { yamlTree } from "../yaml/read.js";
import { asWritten, type Path, treeToJson } from "../yaml/to-json.js";
import { type Fence, outlineOf, type Section } from "./eval-sections.js";
import { languageOf, refuseDroppedQuote, refuseUnfenced, refuseUnreadNotes } from "./eval-unread.js";

/** The line of each field, by a name such as `assert.contains[0].text`. It is only worked out for an error. */
export type Lines = Map<string, () => number | undefined>;

/** Values under these keys stay as they are written, so that `text: 1.10` is not the number 1.1. */
const TEXT_KEYS = ["name", "tags", "text", "all", "any", "section", "golden", "args_contain"];

function isText(path: Path): boolean {
  const keys = path.filter((step) => typeof step === "string");
  const key = keys.at(-1) ?? "";
  const isData = ["equals", "stage", "runner"].some((each) => keys.includes(each));
  return !isData && (TEXT_KEYS.includes(key) || key.endsWith("contains"));
}

const below = (field: string, key: string): string => (field ? `${field}.${key}` : key);

export function dataOf({ text, line }: Omit<Fence, "language">, field: string, lines: Lines): JsonObject {
  if (/^\s*$/.test(text.replace(/^[ \t]*#.*/gm, ""))) return {};
  // With blank lines in front, the YAML reader's own messages name the lines of the whole file.
  const { cursor, root } = yamlTree("\n".repeat(line) + text);
  const data = treeToJson(cursor, root, (node, path) => {
    if (!isText(path)) return asMeant(cursor, node, path, false);
    checkComment(cursor, node);
    return asWritten(node);
  });
  if (!isRecord(data)) stopAt(line + 1, "the block must hold keys with values, as in key: value.");
  function note(node: Node, name: string, at: number): void {
    lines.set(name, () => lineAt(cursor.text, at));
    if (node.kind === "list")
      for (const [index, item] of node.items.entries()) note(item, `${name}[${index}]`, item.at);
    if (node.kind !== "map") return;
    for (const { key, value, at } of node.entries) if (key.kind === "scalar") note(value, below(name, key.text), at);
  }
  note(root, field, root.at);
  return Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
}

/** The fences that each section reads. */
const SECTIONS: Record<string, readonly string[]> = {
  setup: ["yaml"],
  act: ["prompt", "yaml"],
  assert: ["yaml", "judge"],
};

function fencesOf(section: Section | undefined, name: string): Map<string, Fence> {
  const known = SECTIONS[name] as readonly string[];
  const fences = new Map<string, Fence>();
  // A prompt that is written as prose may show any code.
  const isProse = name === "act" && !section?.fences.some((fence) => known.includes(languageOf(fence)));
  for (const fence of isProse ? [] : (section?.fences ?? [])) {
    const language = languageOf(fence);
    const hint = language ? suggest(language, known) : "If it is part of the one before, give that four backticks.";
    if (!known.includes(language)) stopAt(fence.line, `this fence would not be read. ${hint}`);
    if (fences.has(language)) stopAt(fence.line, `this is the section's second ${language} fence. Join the two.`);
    fences.set(language, fence);
  }
  return fences;
}

const passed = (value: unknown): Json | undefined => value as Json | undefined;
const actKeys = shape({ prompt: passed, agent: passed, skill: passed, timeout: passed });

function actOf(section: Section | undefined, lines: Lines): JsonObject {
  const fences = fencesOf(section, "act");
  const [asData, asText] = [fences.get("yaml"), fences.get("prompt")];
  const act = (asData ? actKeys(dataOf(asData, "", lines), "") : {}) as JsonObject;
  if (asText && act.prompt !== undefined) stopAt(asText.line, "the prompt is given twice. Remove one.");
  if (!section || act.prompt !== undefined) return act;
  if (asData && !asText) stopAt(asData.line, "there is no prompt. Add a prompt key here, or a prompt fence.");
  lines.set("prompt", () => (asText ?? section).line);
  if (!asText) refuseDroppedQuote(section);
  const prompt = asText?.text ?? section.lines.join("\n").trim();
  return asText || prompt ? { ...act, prompt } : act;
}

function assertOf(section: Section, lines: Lines): JsonObject {
  const fences = fencesOf(section, "assert");
  const [asData, criteria] = [fences.get("yaml"), fences.get("judge")];
  const first = section.prose.find(({ text }) => /^\s*(?:[-*+]|\d+[.)]) /.test(text));
  if (first && fences.size === 0)
    stopAt(first.line, "this list would not be read. Write the checks in a yaml fence, or criteria in a judge fence.");
  const data = asData ? dataOf(asData, "assert", lines) : {};
  if (!criteria) return data;
  const others = [data.judge ?? []].flat();
  if (!Array.isArray(data.judge)) {
    for (const [name, line] of [...lines]) lines.set(name.replace(/^assert\.judge(?=\.|$)/, "$&[0]"), line);
  }
  lines.set(`assert.judge[${others.length}]`, () => criteria.line);
  return { ...data, judge: [...others, { criteria: criteria.text }] };
}

const slugOf = (title: string): string =>
  title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");

/** Fills `lines` as it reads, so that they serve its own errors too. `assertKeys` are the keys of the Assert block. */
export function readEvalMarkdown(markdown: string, lines: Lines, assertKeys: readonly string[]): JsonObject {
  const { front, title, summary, sections } = outlineOf(markdown);
  const named = new Map<string, Section>();
  const has = (name: string): boolean => sections.some((section) => section.title.toLowerCase() === name);
  const whole = { assertKeys, hasAct: has("act"), hasAssert: has("assert") };
  for (const section of sections) {
    const name = section.title.toLowerCase();
    if (!Object.hasOwn(SECTIONS, name)) refuseUnreadNotes(section, whole);
    if (name === "setup" || name === "assert") refuseUnfenced(section, [...assertKeys, "stage", "copy"]);
    if (named.has(name)) stopAt(section.line, `the section "${section.title}" appears twice. Join the two.`);
    if (name === "description" || Object.hasOwn(SECTIONS, name)) named.set(name, section);
  }
  const head = front ? dataOf(front, "", lines) : {};
  for (const [key, home] of Object.entries({ setup: "Setup", prompt: "Act", assert: "Assert" })) {
    if (key in head)
      stopAt(lines.get(key)?.() ?? 1, `${key} does not go into the front matter, but under "## ${home}".`);
    lines.set(key, () => named.get(home.toLowerCase())?.line);
  }
  const [setup, checks] = [fencesOf(named.get("setup"), "setup").get("yaml"), named.get("assert")];
  const description = named.get("description")?.lines.join("\n").trim();
  return {
    ...(title && { name: slugOf(title) }),
    ...(summary && { summary }),
    ...head,
    ...(description && { description }),
    ...(setup && { setup: dataOf(setup, "setup", lines) }),
    ...actOf(named.get("act"), lines),
    ...(checks && { assert: assertOf(checks, lines) }),
  };
}
