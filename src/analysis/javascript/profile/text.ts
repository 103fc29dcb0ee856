// A profile as plain lines, for people and for the judge's prompt.
import { count, groupBy, listSome } from "../../../core/basics/text.js";
import type { ErrorFacts, FunctionFacts, Profile } from "./profile.js";

function functionText({ name, line, exported, async, parameters, complexity }: FunctionFacts): string {
  const traits = [exported && "exported", async && "async", count(parameters, "parameter"), `complexity ${complexity}`];
  return `${name ?? "(anonymous)"}, line ${line}: ${traits.filter(Boolean).join(", ")}`;
}

function errorText(error: ErrorFacts): string {
  const verb = error.how === "throw" || error.caught ? "throws" : "rejects with";
  const where = `${error.function ?? "(no named function)"}, line ${error.line}`;
  return `${where}: ${verb} ${error.class ?? "a value of unknown class"}${error.caught ? ", and catches it" : ""}`;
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
  const effects = Array.from(
    groupBy(boundaries, ({ kind }) => kind),
    ([kind, ofKind]) => {
      const uses = Array.from(
        groupBy(ofKind, ({ name }) => name),
        ([name, places]) => {
          const lines = places.map(({ line }) => String(line));
          return `${name} (${lines.length === 1 ? "line" : "lines"} ${listSome(lines, most)})`;
        },
      );
      return `${kind}: ${listSome(uses, most)}`;
    },
  );
  return [
    `Archetype: ${archetype}`,
    `Basis paths (tests to expect): ${basisPaths}`,
    ...(plain > 0 && notable.length === 0 ? ["Functions:"] : section("Functions", notable.map(functionText), most)),
    ...(plain > 0 ? [`  ${count(plain, "anonymous function")} with no branch`] : []),
    ...section("Errors", errors.map(errorText), most),
    ...section("Side effects", effects, Number.POSITIVE_INFINITY),
  ];
}
