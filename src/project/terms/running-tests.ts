// Finds which of a pair's tests run, so that `--base` can list those that a change has switched off.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Declared, Files } from "../../analysis/language.js";
import { LANGUAGES } from "../../analysis/languages.js";
import { oneLine } from "../../core/basics/text.js";
import type { PlannedCase } from "../../core/plan.js";
import type { WrittenSuite } from "./written-suite.js";

const titlesOf = ({ parent, title, label }: Declared): string[] => [
  ...(parent ? titlesOf(parent) : []),
  title ?? label,
];

/** Says whether each test file, group and test runs, under the name that a message gives it. */
export function runningTests({ root, plan, ports }: WrittenSuite, { id, files }: PlannedCase): Record<string, boolean> {
  const project: Files = {
    read: (path) => readFileSync(resolve(root, path), "utf8"),
    resolve: () => [],
    glob: (patterns) => ports.files.glob(patterns),
  };
  const nameOf = (test: Declared): string =>
    `${test.sort} "${oneLine(plan.redactor.text(titlesOf(test).join(" › ")))}"`;
  return Object.fromEntries(
    LANGUAGES.flatMap(({ has, inspector }) => {
      const tests = (files?.tests ?? []).filter(has);
      const found = tests.length > 0 && inspector(project, [])("no-skipped-tests", { source: id, tests });
      // A file that cannot be parsed makes the static criteria unevaluable.
      if (!found || "status" in found) return [];
      return [
        ...[...tests, ...found.declared().map(nameOf)].map((name) => [name, true]),
        ...found.findings.map(({ test, file }) => [test ? nameOf(test) : file.path, false]),
      ];
    }),
  );
}
