// A profile is the facts about one source file that say what its tests should cover. Each language finds the facts,
// and this file writes them as plain lines, for people and for the judge's prompt. docs/profile.md defines each fact.
import { count, groupBy, listSome } from "../core/basics/text.js";

export type Archetype = "types" | "barrel" | "component" | "io" | "class" | "script" | "constants" | "pure-functions";

export interface FunctionFacts {
  /** As in `total` or `Cart.add`. A callback has none. */
  name: string | undefined;
  line: number;
  /** Also holds for the public methods of an exported class or object. */
  exported: boolean;
  async: boolean;
  parameters: number;
  /** One more than its decisions. Those of the functions inside it are their own. */
  complexity: number;
}

export interface ErrorFacts {
  /** What a caller sees, so a `throw` in an async function is a `reject`. */
  how: "throw" | "reject";
  /** Known where the error is made in sight, and so not for one that is passed on. */
  class: string | undefined;
  line: number;
  /** The nearest function around it that has a name. */
  function: string | undefined;
  /** Whether a `catch` of the same function gets it first. */
  caught: boolean;
}

export const BOUNDARY_KINDS = ["files", "network", "clock", "randomness", "environment", "processes"] as const;
export type BoundaryKind = (typeof BOUNDARY_KINDS)[number];

export interface Boundary {
  kind: BoundaryKind;
  /** What is used, as in `fs.readFileSync` or `process.env.PORT`. */
  name: string;
  line: number;
}

/** Each list of a profile is in the order of the text. */
export interface Profile {
  path: string;
  archetype: Archetype;
  /** The tests to expect: one for each exported function, and one more for each decision in the file. */
  basisPaths: number;
  functions: FunctionFacts[];
  errors: ErrorFacts[];
  boundaries: Boundary[];
}

/** Counts the basis paths of a file. A file that exports nothing still has one entry, which is loading it. */
export function basisPathsOf(functions: readonly FunctionFacts[], decisions: number): number {
  const entries = functions.filter(({ exported }) => exported).length;
  return functions.length + decisions === 0 ? 0 : Math.max(entries, 1) + decisions;
}

function functionText({ name, line, exported, async, parameters, complexity }: FunctionFacts): string {
  const traits = [exported && "exported", async && "async", count(parameters, "parameter"), `complexity ${complexity}`];
  return `${name ?? "(anonymous)"}, line ${line}: ${traits.filter(Boolean).join(", ")}`;
}

function errorText(error: ErrorFacts): string {
  const verb = error.how === "throw" || error.caught ? "throws" : "rejects with";
  const where = `${error.function ?? "(no named function)"}, line ${error.line}`;
  return `${where}: ${verb} ${error.class ?? "a value of unknown class"}${error.caught ? ", and catches it" : ""}`;
}

function usesText(boundaries: readonly Boundary[], most: number): string {
  const uses = [...groupBy(boundaries, ({ name }) => name)].map(([name, places]) => {
    const lines = places.map(({ line }) => String(line));
    return `${name} (${lines.length === 1 ? "line" : "lines"} ${listSome(lines, most)})`;
  });
  return listSome(uses, most);
}

function section(title: string, rows: readonly string[], most: number): string[] {
  if (rows.length === 0) return [`${title}: none`];
  const rest = rows.length > most ? [`and ${rows.length - most} more`] : [];
  return [`${title}:`, ...[...rows.slice(0, most), ...rest].map((row) => `  ${row}`)];
}

/** No list is longer than `most`, and one that is cut says so. Names come from the file, so redact the lines. */
export function profileLines({ archetype, basisPaths, functions, errors, boundaries }: Profile, most = 20): string[] {
  const notable = functions.filter(
    ({ name, exported, complexity }) => name !== undefined || exported || complexity > 1,
  );
  const plain = functions.length - notable.length;
  const effects = [...groupBy(boundaries, ({ kind }) => kind)].map(([kind, all]) => `${kind}: ${usesText(all, most)}`);
  return [
    `Archetype: ${archetype}`,
    `Basis paths (tests to expect): ${basisPaths}`,
    ...(plain > 0 && notable.length === 0 ? ["Functions:"] : section("Functions", notable.map(functionText), most)),
    ...(plain > 0 ? [`  ${count(plain, "anonymous function")} with no branch`] : []),
    ...section("Errors", errors.map(errorText), most),
    ...section("Side effects", effects, Number.POSITIVE_INFINITY),
  ];
}
