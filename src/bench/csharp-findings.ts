// Counts the findings in a folder of C# checkouts, or prints a random sample of them with their code, to be labelled.
// Arguments: FOLDER [CRITERION-KIND-OR-"blocking" SIZE [SEED [MOST-FOR-A-PROJECT]]]
import { readUnit } from "../analysis/csharp/declarations.js";
import { groupBy } from "../core/basics/text.js";
import { csharpProjectsIn } from "./csharp-projects.js";
import { findingsIn, isWanted, nameOf, shuffled } from "./static-projects.js";

const MOST_LINES = 24;

function excerpt(text: string, line: number): string {
  const unit = readUnit("", text);
  const spans =
    unit.status === "parsed"
      ? unit.types.flatMap(({ members }) => members.map(({ start, end }) => [start, end].map(unit.lineAt)))
      : [];
  const [first = line, last = line + 3] = spans.find(([from = 0, to = 0]) => from <= line && line <= to) ?? [];
  const start = Math.max(first, line - MOST_LINES + 6);
  return text
    .split("\n")
    .slice(start - 1, Math.min(last, start + MOST_LINES))
    .map((each, at) => `${start + at === line ? ">" : " "}${each.trim().slice(0, 150)}`)
    .filter((each) => each !== " ")
    .join("\n");
}

const [folder, wanted, size, seed = "", cap = "Infinity"] = process.argv.slice(2);
const all = csharpProjectsIn(folder).flatMap(({ name, pairs }) => {
  const { findings, malformed, inDoubt } = findingsIn(pairs);
  const counts = [...groupBy(findings, nameOf)].map(([id, { length }]) => `${id} ${length}`);
  const [files, paired] = [pairs, pairs.filter(({ source }) => source)].map(
    (some) => some.flatMap(({ tests }) => tests).length,
  );
  if (wanted === undefined)
    console.log(
      `${name}, ${files} files, ${paired} paired: ${[...counts, `in doubt ${inDoubt}`, ...malformed].join(", ")}`,
    );
  return findings.map((finding) => ({ ...finding, name, text: pairs[0]?.read(finding.file ?? "") ?? "" }));
});
const chosen = all.filter((finding) => isWanted(finding, wanted));
const ordered = shuffled(chosen, ({ name, file, line, criterion }) => `${seed}${name}/${file}:${line}${criterion}`);
const allowed = new Set([...groupBy(ordered, ({ name }) => name).values()].flatMap((it) => it.slice(0, Number(cap))));
const sample = ordered.filter((it) => allowed.has(it)).slice(0, Number(size));
for (const [index, { name, file, line = 1, criterion, message, text }] of sample.entries()) {
  console.log(`#${index + 1} ${criterion} ${name}/${file}:${line} ${message.replace(/^\w+ ".*" |\. [A-Z].*/g, "")}`);
  console.log(excerpt(text, line));
}
