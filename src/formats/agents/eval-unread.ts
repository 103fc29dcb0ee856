// An eval's Markdown may hold notes anywhere. What looks like a prompt or a check in a place that is not read is
// refused, since the eval would pass without it.
import { nearest } from "../../core/basics/text.js";
import { stopAt } from "../decode.js";
import type { Fence, Section } from "./eval-sections.js";

export const languageOf = ({ language }: Fence): string => (["json", "yml"].includes(language) ? "yaml" : language);

const NAMES = ["Setup", "Act", "Assert"];
const FOR_CHECKS = /^(?:check|test|expect|verif|validat|criteri|rubric|grad(?:e|ing)|judge|then\b|success|acceptance)/i;
const FOR_PROMPT = /^(?:(?:user )?prompt|input|task|when|instruction|question)s?:?$/i;
const FOR_NOTES = /^(?:note|description|example|background|context)/i;

/** What the reader knows of the eval as a whole. */
export interface Whole {
  /** The keys of the Assert block. */
  assertKeys: readonly string[];
  hasAct: boolean;
  hasAssert: boolean;
}

/** Whether a line starts with one of these keys, as in YAML or JSON. */
const startsWithKey = (line: string, keys: readonly string[]): boolean =>
  keys.includes(/^[\s{"-]*(\w+)"?:(?:\s|[[{"]|$)/.exec(line)?.[1] ?? "");

/** For a section that is not Setup, Act or Assert. */
export function refuseUnreadNotes({ title, line, fences, lines, prose }: Section, whole: Whole): void {
  const rename = (name: string): never =>
    stopAt(line, `the section "${title}" would not be read. Did you mean "## ${name}"?`);
  const meant = NAMES.find((name) => new RegExp(`^${name}`, "i").test(title)) ?? nearest(title, NAMES);
  const hasFence = fences.some((fence) => ["yaml", "prompt", "judge"].includes(languageOf(fence)));
  if (title !== "" && meant && hasFence) rename(meant);
  const sunk = lines.find((each) => /^#+ *(?:setup|act|assert) *$/i.test(each));
  if (title !== "" && sunk && fences.length > 0)
    stopAt(line, `the heading "${sunk}" below would not be read. Start it with "## ".`);
  if (FOR_CHECKS.test(title) && (hasFence || !whole.hasAssert)) rename("Assert");
  if (FOR_PROMPT.test(title) && !whole.hasAct) rename("Act");
  for (const fence of fences) {
    const { language, text } = fence;
    if (language === "prompt" || language === "judge")
      stopAt(
        fence.line,
        `this ${language} fence would not be read. Put it under "## ${language === "prompt" ? "Act" : "Assert"}".`,
      );
    const isData = languageOf(fence) === "yaml";
    const hasKeys = text.split("\n").some((each) => startsWithKey(each, [...whole.assertKeys, "assert", "stage"]));
    if ((isData && !whole.hasAssert && !FOR_NOTES.test(title)) || (hasKeys && (isData || language === "")))
      stopAt(
        fence.line,
        'this fence would not be read. Put it under "## Assert" or "## Setup", or mark a note as text.',
      );
  }
  const tag = prose.find(({ text }) =>
    /^\s*<(?:prompt|input|expect|assert|criteri|rubric|eval|test)[\w-]*[\s>]/i.test(text),
  );
  if (tag)
    stopAt(
      tag.line,
      'this block is in another tool\'s format and would not be read. Write the prompt under "## Act" and the checks under "## Assert", or rename the file.',
    );
}

/** In a prompt that is written as prose, a quoted line may be a note or the very text that the agent must read. */
export function refuseDroppedQuote({ prose, lines }: Section): void {
  const quoted = prose.find(({ text }) => text.trimStart().startsWith(">"));
  if (quoted && lines.some((line) => line.trim() !== ""))
    stopAt(
      quoted.line,
      "this quoted line would be left out of the prompt. Put the prompt in a prompt fence, or move a note to another section.",
    );
}

/** For Setup and Assert, of which only the fences are read. */
export function refuseUnfenced({ prose }: Section, keys: readonly string[]): void {
  const bare = prose.find(({ text }) => startsWithKey(text, keys));
  if (bare) stopAt(bare.line, "this line would not be read. Put it inside the section's yaml fence.");
}
