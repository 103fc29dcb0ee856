// Works out the terms that are a suite's own functions: its checks, its metrics, `run` and `parse`. See
// core/gate/terms.ts.
import { join } from "node:path";
import type { Place } from "../../analysis/javascript/user-code/module.js";
import { argumentSites, propertySites } from "../../analysis/javascript/user-code/sites.js";
import { dependencies } from "../../assertions/judge/code.js";
import { unaimed } from "../../assertions/output/at.js";
import type { Assertion } from "../../assertions/output/output.js";
import type { Scripted, ScriptPlace } from "../../assertions/scripted.js";
import type { Check } from "../../core/assertion.js";
import { isRecord } from "../../core/basics/json.js";
import { metricId } from "../../core/gate/metric.js";
import type { Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import { isFile } from "../../host/disk.js";
import type { CommandLine } from "../../host/processes/user-command.js";
import { checksIn, type WrittenSuite } from "./written-suite.js";

/**
 * Gives the code that a function reaches. Where the function's place is not found, the whole suite file stands for it.
 */
function codeAt({ code, modules }: WrittenSuite, places: Place[], labels: string[], name?: string) {
  const whole = modules()
    .slice(0, 1)
    .map((module) => ({ module, node: module.program }));
  return code.closure(places.length > 0 ? places : whole, modules(), labels, name);
}

/** The functions that make an assertion from a user's code, and the form of the id that they give it. */
const MAKERS = [
  { kind: "custom", makers: ["custom", "check"], id: /^(.*)$/s },
  { kind: "semantic", makers: ["semantic"], id: /^semantic\((.*)\)$/s },
  { kind: "structural", makers: ["standardSchema"], id: /^schema\((.*)\)$/s },
];

/** Gives the code that a script reaches. Where no call is given a function with its text, the whole file counts. */
function codeOfScript(suite: WrittenSuite, script: ScriptPlace): unknown {
  if ("file" in script) return suite.programOf([script.file]);
  const codes = suite.functionSites(script.text).map((place) => codeAt(suite, [place], [suite.plan.name]));
  const found = codes.length > 0 ? codes : [codeAt(suite, [], [suite.plan.name])];
  // A further case with the same function must change nothing for the others.
  return [...new Set(found.map(({ own, other }) => JSON.stringify([own, other])))].sort();
}

/** Gives the code of a check that runs a user's function or program. Other checks have none. */
export function codeOfCheck(suite: WrittenSuite, planned: PlannedCase, given: Check<object>): unknown[] | undefined {
  const check = unaimed(given);
  const { scripts, wrapped } = check as Partial<Scripted>;
  if (scripts)
    return [scripts.map((each) => codeOfScript(suite, each)), (wrapped && codeOfCheck(suite, planned, wrapped)) ?? []];
  const { program } = check as Pick<Assertion, "program">;
  if (program)
    return [suite.programOf(program.command), dependencies(program.dependsOn, suite.ports).map(suite.ports.files.hash)];
  const labels = [suite.plan.name, planned.id];
  const maker = MAKERS.find(({ kind, id }) => kind === check.kind && id.test(check.id));
  if (!maker || suite.modules().length === 0) return undefined;
  const name = check.id.replace(maker.id, "$1");
  const { own, other } = codeAt(suite, argumentSites(suite.modules(), maker.makers, name, labels), labels, name);
  return [own, other];
}

export function checkTerms(suite: WrittenSuite, planned: PlannedCase): Term[] {
  return checksIn(suite, planned).flatMap(({ path, check }) => {
    const title = `the code of ${check.id}${path === check.id ? "" : ` in ${path}`}`;
    return suite.term(title, "measure", codeOfCheck(suite, planned, check), { assertions: [path], counts: "removed" });
  });
}

export function metricTerms(suite: WrittenSuite): Term[] {
  const { metrics = {} } = suite.written as { metrics?: Record<string, { name?: string; value: unknown }> };
  const labels = [suite.plan.name];
  return Object.entries(metrics).flatMap(([key, { name = key, value }]) => {
    const only = { assertions: [metricId(name)], counts: "removed" as const };
    if (typeof value !== "function") return suite.term(`the value of ${name}`, "setup", value, only);
    const places =
      suite.plan.sort === "eval"
        ? argumentSites(suite.modules(), ["metric"], name, labels)
        : propertySites(suite.modules(), [name, "value"], labels);
    const { own, other } = codeAt(suite, places, labels, name);
    return suite.term(`the code of ${name}`, "measure", [own, other], only);
  });
}

/**
 * Gives the terms of `run` or `parse`, which call the app. What they import is the app, and may change freely. Their
 * code in the suite's own file is a term, and so is the fact that they use the app's files and their argument.
 */
export function callTerms(
  suite: WrittenSuite,
  key: "run" | "parse",
): { terms: Term[]; app: string[]; reachesFiles: boolean } {
  const given = suite.written[key];
  const usesOf = (paths: Iterable<string>): Term[] =>
    [...paths]
      .filter((path) => key === "run" && isFile(join(suite.root, path)))
      .flatMap((file) => suite.term(`run's use of ${file}`, "measure", true, { counts: "removed", file }));
  if (typeof given !== "function") {
    const command = isRecord(given) ? (given.command as CommandLine | undefined) : (given as string | undefined);
    const hashes = suite.programOf(command);
    // What a program in a language other than JavaScript or Python imports is not known.
    const terms = [...suite.term(key, "setup", given), ...usesOf(Object.keys(hashes))];
    return { terms, app: Object.values(hashes), reachesFiles: false };
  }
  const labels = [suite.plan.name];
  const code = codeAt(suite, propertySites(suite.modules(), [key], labels), labels);
  const terms = [
    ...suite.term(key, "setup", code.own),
    ...suite.term(`a ${key} that ignores its argument`, "measure", !code.readsParameter || undefined, {
      counts: "added",
    }),
    ...usesOf(code.reached),
  ];
  return { terms, app: code.other, reachesFiles: code.files.size > 1 };
}
