// Reads and writes a baseline, which is the file that holds the accepted results of one suite.

import { InputError, isInputError } from "../basics/errors.js";
import type { Hasher } from "../basics/hash.js";
import { isRecord } from "../basics/json.js";
import { compareText, groupBy } from "../basics/text.js";
import {
  type Checked,
  listOf,
  mapOf,
  number,
  numberIn,
  oneOf,
  optional,
  record,
  reject,
  shape,
  text,
  type Validator,
} from "../basics/validate.js";
import { isFunctionText, mergeFunctions, scoreOfFunctions } from "../gate/function-items.js";
import { DIRECTIONS, isLooser } from "../gate/metric.js";
import type { Ports } from "../ports.js";
import { type Accepted, keyText, type ResultKey } from "../result.js";
import { KINDS, type Kind } from "../verdict.js";
import { conflictSides, formatStored, parseStored, STORE_FOLDER, safeFileName } from "./stored-json.js";

export const BASELINES = "baselines";

export interface Baseline {
  suite: string;
  /** The suite's file, from the root. With the tags, it tells whether a case that was deleted is still selected. */
  file: string;
  tags: Map<string, readonly string[]>;
  entries: Accepted[];
}

const figureOfEachTrial: Validator<string> = (value, where) =>
  /^[\d.e-]+(?: [\d.e-]+)+$/.test(text(value, where))
    ? (value as string)
    : reject(where, "must be a number for each trial.");

/** A function's text is stored as a list of one, so that lines which never change lie between any two functions. */
const storedFunction: Validator<string> = (value, where) =>
  Array.isArray(value) && value.length === 1 && typeof value[0] === "string" && isFunctionText(value[0])
    ? value[0]
    : reject(where, "must be a list with one text of the function's code and items.");

const entryShape = shape({
  kind: oneOf(KINDS),
  status: oneOf(["pass", "fail"]),
  hash: text,
  score: optional(numberIn(0, 1)),
  basis: optional(text),
  revision: optional(number),
  findings: optional(listOf(text)),
  uncertain: optional(listOf(text)),
  cleared: optional(listOf(text)),
  functions: optional(mapOf(storedFunction)),
  testFiles: optional(listOf(text)),
  trials: optional((value, where) =>
    /^[PF]+$/.test(text(value, where)) ? value : reject(where, "must be letters P and F."),
  ),
  scores: optional(figureOfEachTrial),
  found: optional(figureOfEachTrial),
  recorded: optional(text),
  metric: optional(shape({ value: number, direction: oneOf(DIRECTIONS), limit: optional(number) })),
});

function withDerivedScore<Entry extends Pick<Checked<typeof entryShape>, "functions">>(entry: Entry): Entry {
  const score = entry.functions && scoreOfFunctions(entry.functions);
  return score === undefined ? entry : { ...entry, score };
}

export const storedEntry: Validator<Checked<typeof entryShape>> = (value, where) =>
  withDerivedScore(entryShape(value, where));

/** A case's or a variant's `recorded` applies to each of its entries that has none of its own. */
const GROUP_RULES = { assertions: record, recorded: optional(text) };
const storedVariant = shape(GROUP_RULES);
const storedCase = shape({ ...GROUP_RULES, tags: optional(listOf(text)), variants: optional(mapOf(storedVariant)) });
const storedBaseline = shape({ formatVersion: number, suite: text, file: text, cases: record });

/**
 * Recognises a valid entry that has only the three required members. It is here only for speed: nearly all entries of a
 * large baseline are like this, and `storedEntry` would check every optional member and copy each entry.
 */
function isBare(entry: unknown): entry is Pick<Accepted, "kind" | "status" | "hash"> {
  if (!isRecord(entry) || Object.keys(entry).length !== 3) return false;
  const { kind, status, hash } = entry;
  return (
    KINDS.includes(kind as Kind) && (status === "pass" || status === "fail") && typeof hash === "string" && hash !== ""
  );
}

function addEntries(
  { suite, entries }: Baseline,
  id: string,
  variant: string,
  { assertions, recorded }: Checked<typeof storedVariant>,
): void {
  for (const assertion of Object.keys(assertions)) {
    const stored = assertions[assertion];
    // The commonest entry is built as one literal, which is faster than the general way below.
    if (isBare(stored) && recorded && !variant) {
      const { kind, status, hash } = stored;
      entries.push({ suite, case: id, assertion, kind, status, hash, recorded });
      continue;
    }
    const key: Partial<Accepted> = { suite, case: id, assertion };
    if (variant) key.variant = variant;
    if (recorded) key.recorded = recorded;
    const where = `cases.${id}${variant && `.variants.${variant}`}.assertions.${assertion}`;
    entries.push(Object.assign(key, isBare(stored) ? stored : storedEntry(stored, where)) as Accepted);
  }
}

export function baselinePath(ports: Hasher, suite: string): string {
  return `${BASELINES}/${safeFileName(ports, suite)}.json`;
}

function damaged(path: string, problem: string): InputError {
  const fix = "Restore it from git, or delete it and run: replaygate run --update-baseline";
  return new InputError(`${STORE_FOLDER}/${path} is not a readable baseline: ${problem} ${fix}`);
}

function parseSide(content: string, path: string): Baseline {
  const stored = parseStored(content, path);
  if (!stored) throw damaged(path, "it is not JSON with a formatVersion.");
  try {
    const { suite, file, cases } = storedBaseline(stored, "");
    const baseline: Baseline = { suite, file, tags: new Map(), entries: [] };
    for (const id of Object.keys(cases)) {
      const part = storedCase(cases[id], `cases.${id}`);
      baseline.tags.set(id, part.tags ?? []);
      addEntries(baseline, id, "", part);
      for (const variant in part.variants) addEntries(baseline, id, variant, part.variants[variant] as typeof part);
    }
    return baseline;
  } catch (error) {
    throw isInputError(error) ? damaged(path, error.message) : error;
  }
}

/** Merges the two sides of a git conflict. Where both have an entry or a function, the more demanding one stays. */
function mergeSides(ours: Baseline, theirs: Baseline): Baseline {
  const demand = ({ status, score = 0 }: Accepted): number => (status === "pass" ? 2 : 0) + score;
  const asksMore = (entry: Accepted, kept: Accepted): boolean =>
    demand(entry) === demand(kept) && entry.metric
      ? isLooser(kept.metric?.limit, entry.metric)
      : demand(entry) > demand(kept);
  const entries = [...groupBy([...ours.entries, ...theirs.entries], keyText).values()].map((both) =>
    both.reduce((kept, entry) => {
      const stricter = asksMore(entry, kept) ? entry : kept;
      if (!kept.functions || !entry.functions) return stricter;
      return withDerivedScore({ ...stricter, functions: mergeFunctions(kept.functions, entry.functions) });
    }),
  );
  return { ...ours, tags: new Map([...theirs.tags, ...ours.tags]), entries };
}

/** With `mayMerge`, a merge conflict is resolved. Without it, a conflict is an error. */
export function parseBaseline(content: string, path: string, mayMerge: boolean): Baseline {
  const sides = conflictSides(content);
  if (!sides) return parseSide(content, path);
  if (mayMerge) return mergeSides(parseSide(sides[0], path), parseSide(sides[1], path));
  throw new InputError(`${STORE_FOLDER}/${path} has a merge conflict. Run: replaygate run --update-baseline`);
}

export function readBaselines(ports: Ports, mayMerge: boolean): Map<string, Baseline> {
  const baselines = new Map<string, Baseline>();
  for (const path of ports.storage.list(BASELINES)) {
    const baseline = parseBaseline(ports.storage.read(path) ?? "", path, mayMerge);
    const expected = baselinePath(ports, baseline.suite);
    if (path !== expected) {
      const fix = `Delete it if it is a copy, or rename it to ${expected}.`;
      throw new InputError(`${STORE_FOLDER}/${path} holds the baseline of suite "${baseline.suite}". ${fix}`);
    }
    baselines.set(baseline.suite, baseline);
  }
  return baselines;
}

/** Gives an entry without its key, since a file shows the key by where the entry stands. */
export function withoutKey(accepted: Accepted): Omit<Accepted, keyof ResultKey> {
  const {
    suite: _suite,
    case: _case,
    variant: _variant,
    assertion: _assertion,
    movedFrom: _movedFrom,
    fitted: _fitted,
    ...entry
  } = accepted;
  return entry;
}

/** Gives an entry as a file holds it. One with functions has no score there, since an edit to any of them changes it. */
export function storedForm(entry: Omit<Accepted, keyof ResultKey>): object {
  if (!entry.functions) return entry;
  const functions = Object.fromEntries(Object.entries(entry.functions).map(([name, items]) => [name, [items]]));
  return { ...entry, score: undefined, functions };
}

/** Lays out a case's or a variant's entries. Most share their `recorded` hash, so the commonest is written once. */
function storedGroup(entries: readonly Accepted[]): object {
  const alike = [...groupBy(entries, ({ recorded = "" }) => recorded)];
  const [common] = alike.sort(([a, some], [b, others]) => others.length - some.length || compareText(a, b))[0] ?? [];
  const recorded = entries.every((entry) => entry.recorded) ? common : undefined;
  const assertions = entries.map((entry) => [
    entry.assertion,
    { ...storedForm(withoutKey(entry)), ...(entry.recorded === recorded && { recorded: undefined }) },
  ]);
  return { assertions: Object.fromEntries(assertions), recorded };
}

/** Writes a baseline with no totals and with fixed lines around each case, so git merges changes to different cases. */
export function formatBaseline({ suite, file, tags, entries }: Baseline): string {
  const cases = [...groupBy(entries, (entry) => entry.case)].map(([id, group]) => {
    const { "": plain = { assertions: {} }, ...variants } = Object.fromEntries(
      [...groupBy(group, ({ variant = "" }) => variant)].map(([variant, part]) => [variant, storedGroup(part)]),
    );
    const caseTags = [...(tags.get(id) ?? [])].sort();
    return [
      id,
      {
        ...plain,
        variants: Object.keys(variants).length > 0 ? variants : undefined,
        tags: caseTags.length > 0 ? caseTags : undefined,
      },
    ];
  });
  return formatStored({ suite, file, cases: Object.fromEntries(cases) });
}
