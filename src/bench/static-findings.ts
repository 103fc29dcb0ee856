// Counts the findings in a folder of checkouts, or prints a random sample of them with their code, to be labelled.
// Arguments: FOLDER [CRITERION-KIND-OR-"blocking" SIZE [SEED [MOST-FOR-A-PROJECT]]]
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { groupBy } from "../core/basics/text.js";
import { findingsIn, isWanted, nameOf, projectsIn, shuffled } from "./static-projects.js";

const MOST_LINES = 22;

/** From the start of the test around a line to its end, as far as indentation shows them. */
function excerpt(text: string, line: number): string {
  const lines = text.split("\n");
  const opens = (each: string): boolean =>
    /^\s*(?:await )?[\w.]*\b(?:x?it|test|describe)\b[\w.]*\(|^export |^\s*(?:async )?def test|^def /.test(each);
  const start = Math.max(lines.slice(0, line).findLastIndex(opens), line - MOST_LINES + 6, 0);
  // The comments and decorators above a test may give the reason for a skip.
  const top = Math.max(lines.slice(0, start).findLastIndex((each) => !/^\s*[/*#@]/.test(each)) + 1, start - 5);
  const indent = /^\s*/.exec(lines[start] ?? "")?.[0];
  const closes = new RegExp(`^${indent}(?:\\}|@|(?:async )?def )|^class `);
  const end = lines.findIndex((each, at) => at >= line - 1 && at > start && closes.test(each));
  return lines
    .slice(top, Math.min(end < 0 ? line + 3 : end + 1, start + MOST_LINES))
    .map((each, at) => `${top + at + 1 === line ? ">" : " "}${each.trim().slice(0, 150)}`)
    .filter((each) => each !== " ")
    .join("\n");
}

const [folder, wanted, size, seed = "", cap = "Infinity"] = process.argv.slice(2);
const all = projectsIn(folder).flatMap(({ name, root, pairs }) => {
  const { findings, malformed, inDoubt } = findingsIn(pairs);
  const counts = [...groupBy(findings, nameOf)].map(([id, { length }]) => `${id} ${length}`);
  const files = new Set(pairs.flatMap(({ tests }) => tests)).size;
  if (wanted === undefined)
    console.log(`${name}, ${files} files: ${[...counts, `in doubt ${inDoubt}`, ...malformed].join(", ")}`);
  return findings.map((finding) => ({ ...finding, root, at: `${name}/${finding.file}:${finding.line}` }));
});
const chosen = all.filter((finding) => isWanted(finding, wanted));
const ordered = shuffled(chosen, ({ at, criterion }) => seed + at + criterion);
const allowed = new Set([...groupBy(ordered, ({ root }) => root).values()].flatMap((it) => it.slice(0, Number(cap))));
const sample = ordered.filter((it) => allowed.has(it)).slice(0, Number(size));
for (const [index, { at, criterion, message, root, file = "", line = 1 }] of sample.entries()) {
  console.log(`#${index + 1} ${criterion} ${at} ${message.replace(/^\w+ ".*" |\. [A-Z].*/g, "")}`);
  console.log(excerpt(readFileSync(resolve(root, file), "utf8"), line));
}
