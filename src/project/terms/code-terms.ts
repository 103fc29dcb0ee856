// The terms that are a suite's own functions.
import { join } from "node:path";
import type { Place } from "../../analysis/javascript/user-code/module.js";
import { argumentSites, propertySites } from "../../analysis/javascript/user-code/sites.js";
import type { Check } from "../../core/assertion.js";
import { isRecord } from "../../core/basics/json.js";
import { metricId } from "../../core/gate/metric.js";
import type { Term } from "../../core/gate/terms.js";
import type { PlannedCase } from "../../core/plan.js";
import { isFile } from "../../host/disk.js";
import type { CommandLine } from "../../host/processes/user-command.js";
import { checksIn, type Site } from "./site.js";

/** Where no place is found, any edit to the suite's file may be one to the function. */
function codeAt({ code, modules }: Site, places: Place[], labels: string[], name?: string) {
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

/** The code of a check that runs a user's function. Other checks have none. */
export function codeOfCheck(site: Site, planned: PlannedCase, check: Check<object>): unknown[] | undefined {
  const labels = [site.plan.name, planned.id];
  const maker = MAKERS.find(({ kind, id }) => kind === check.kind && id.test(check.id));
  if (!maker || site.modules().length === 0) return undefined;
  const name = check.id.replace(maker.id, "$1");
  const { own, other } = codeAt(site, argumentSites(site.modules(), maker.makers, name, labels), labels, name);
  return [own, other];
}

export function checkTerms(site: Site, planned: PlannedCase): Term[] {
  return checksIn(site, planned).flatMap(({ path, check }) => {
    const title = `the code of ${check.id}${path === check.id ? "" : ` in ${path}`}`;
    return site.term(title, "measure", codeOfCheck(site, planned, check), { assertions: [path], counts: "removed" });
  });
}

export function metricTerms(site: Site): Term[] {
  const { metrics = {} } = site.written as { metrics?: Record<string, { name?: string; value: unknown }> };
  const labels = [site.plan.name];
  return Object.entries(metrics).flatMap(([key, { name = key, value }]) => {
    const only = { assertions: [metricId(name)], counts: "removed" as const };
    if (typeof value !== "function") return site.term(`the value of ${name}`, "setup", value, only);
    const places =
      site.plan.sort === "eval"
        ? argumentSites(site.modules(), ["metric"], name, labels)
        : propertySites(site.modules(), [name, "value"], labels);
    const { own, other } = codeAt(site, places, labels, name);
    return site.term(`the code of ${name}`, "measure", [own, other], only);
  });
}

/**
 * `run` and `parse` call the app. What they import is the app, and may change freely. What they do in the suite's own
 * file is a term, and so is their staying connected to the app and to their argument.
 */
export function callTerms(site: Site, key: "run" | "parse"): { terms: Term[]; app: string[]; reachesFiles: boolean } {
  const given = site.written[key];
  const usesOf = (paths: Iterable<string>): Term[] =>
    [...paths]
      .filter((path) => key === "run" && isFile(join(site.root, path)))
      .flatMap((file) => site.term(`run's use of ${file}`, "measure", true, { counts: "removed", file }));
  if (typeof given !== "function") {
    const command = isRecord(given) ? (given.command as CommandLine | undefined) : (given as string | undefined);
    const hashes = site.programOf(command);
    // What a program in a language other than JavaScript or Python imports is not known.
    return {
      terms: [...site.term(key, "setup", given), ...usesOf(Object.keys(hashes))],
      app: Object.values(hashes),
      reachesFiles: false,
    };
  }
  const labels = [site.plan.name];
  const code = codeAt(site, propertySites(site.modules(), [key], labels), labels);
  const terms = [
    ...site.term(key, "setup", code.own),
    ...site.term(`a ${key} that ignores its argument`, "measure", !code.readsParameter || undefined, {
      counts: "added",
    }),
    ...usesOf(code.reached),
  ];
  return { terms, app: code.other, reachesFiles: code.files.size > 1 };
}
