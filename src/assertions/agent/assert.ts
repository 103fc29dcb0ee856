// The keys of an eval's Assert block, each turned into assertions.
import { oneOf, optional, record, reject, shape, type Validator } from "../../core/basics/validate.js";
import { ownCheck } from "./custom.js";
import { fileAbsent, fileExists, forEachPath, globCount } from "./files.js";
import { judged } from "./judge.js";
import { type AgentCheck, anyGlob, innerGlob, noneOrMore } from "./run.js";
import { fileAccess, tokenBudget, toolUse } from "./telemetry.js";
import * as texts from "./text.js";

type Entry = Validator<AgentCheck | AgentCheck[]>;

/** With the field that it was written in. */
export type Written = AgentCheck & { where: string };

/** Kinds that are keys of the block too. */
const KEYED = {
  file_exists: forEachPath(innerGlob, fileExists),
  file_absent: forEachPath(innerGlob, fileAbsent),
  glob_count: globCount,
  contains: texts.containsText,
  not_contains: texts.lacksText,
  prose_contains: texts.containsProse,
  stdout_contains: texts.answerContains,
  matches: texts.matchesPattern,
  json_path: texts.jsonField,
  json_empty: texts.jsonEmpty,
  section_contains: texts.inSection(false),
  section_not_contains: texts.inSection(true),
} satisfies Record<string, Entry>;

const KINDS = {
  ...KEYED,
  tool_called: toolUse(false),
  tool_not_called: toolUse(true),
  file_read: forEachPath(anyGlob, fileAccess("read", false)),
  file_not_read: forEachPath(anyGlob, fileAccess("read", true)),
  file_written: forEachPath(anyGlob, fileAccess("written", false)),
  file_not_written: forEachPath(anyGlob, fileAccess("written", true)),
  token_budget: tokenBudget,
  custom: ownCheck,
} satisfies Record<string, Entry>;

export type EvalAssertionKind = keyof typeof KINDS;

const byKind: Entry = (value, where) => {
  const { kind, ...rest } = record(value, where);
  return KINDS[oneOf(Object.keys(KINDS) as EvalAssertionKind[])(kind, `${where}.kind`)](rest, where);
};

const withText: Entry = (value, where) => {
  const { text, args_contain: wanted = text } = record(value, where);
  return wanted === undefined ? reject(where, "has no text to look for. Give text.") : KINDS.tool_called(value, where);
};

function entries(entry: Entry): Validator<Written[]> {
  const list = noneOrMore((value, where) => [entry(value, where)].flat().map((check) => ({ ...check, where })));
  return (value, where) => list(value, where).flat();
}

const listsOf = (members: Record<string, Entry>): [string, Validator<Written[]>][] =>
  Object.entries(members).map(([key, entry]) => [key, entries(entry)]);

function family(members: Record<string, Entry>): Validator<Written[] | undefined> {
  const keys = shape(Object.fromEntries(listsOf(members)));
  return optional((value, where) => Object.values(keys(value, where)).flat());
}

export const ASSERT_MEMBERS = {
  files: family({ exists: KINDS.file_exists, absent: KINDS.file_absent }),
  ...(Object.fromEntries(listsOf(KEYED)) as Record<keyof typeof KEYED, Validator<Written[]>>),
  tools: family({
    called: KINDS.tool_called,
    not_called: KINDS.tool_not_called,
    count: KINDS.tool_called,
    args_contain: withText,
  }),
  files_accessed: family({
    read: KINDS.file_read,
    not_read: KINDS.file_not_read,
    written: KINDS.file_written,
    not_written: KINDS.file_not_written,
  }),
  tokens: entries(tokenBudget),
  asserts: entries(byKind),
  judge: entries(judged),
};
