// Compares findings with those of eslint-plugin-jest, on a folder of checkouts whose tests are written with `expect`.
// Arguments: FOLDER TOOLS, where TOOLS is a folder with eslint 9, eslint-plugin-jest and @typescript-eslint/parser.
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { findingsIn, projectsIn } from "./static-projects.js";

const OVERLAP: Record<string, string> = {
  "expect-expect": "every-test-asserts",
  "no-focused-tests": "no-focused-tests",
  "no-disabled-tests": "no-skipped-tests",
  "no-identical-title": "no-duplicate-titles",
  "valid-expect": "no-unawaited-assertions every-assertion-can-fail",
  "no-conditional-expect": "no-conditional-assertions",
};

const [folder, tools = "."] = process.argv.slice(2);
const load = createRequire(resolve(tools, "package.json"));
const linter = new (load("eslint").Linter)();
const config = {
  files: ["**/*.{js,jsx,mjs,cjs,ts,tsx,mts,cts}"],
  languageOptions: { parser: load("@typescript-eslint/parser") },
  linterOptions: { noInlineConfig: true },
  plugins: { jest: load("eslint-plugin-jest") },
  settings: { jest: { version: 29 } },
  rules: Object.fromEntries(Object.keys(OVERLAP).map((rule) => [`jest/${rule}`, "error"])),
};

const [theirs, ours] = [new Set<string>(), new Set<string>()];
for (const { name, pairs } of projectsIn(folder)) {
  for (const pair of pairs) {
    for (const path of pair.tests) {
      // The plugin knows the test functions only as globals or from jest's own package.
      const text = pair.read(path).replace(/from (["'])vitest\1/, 'from "@jest/globals"');
      for (const { ruleId, line } of linter.verify(text, config, path))
        if (ruleId?.startsWith("jest/")) theirs.add(`${ruleId.slice(5)} ${name}/${path}:${line}`);
    }
  }
  for (const { criterion, file, line } of findingsIn(pairs).findings) {
    const rule = Object.keys(OVERLAP).find((each) => OVERLAP[each]?.includes(criterion));
    if (rule) ours.add(`${rule} ${name}/${file}:${line}`);
  }
}
for (const rule of Object.keys(OVERLAP)) {
  const [a, b] = [theirs, ours].map((all) => [...all].filter((it) => it.startsWith(`${rule} `))) as [
    string[],
    string[],
  ];
  const [onlyTheirs, onlyOurs] = [a.filter((it) => !ours.has(it)), b.filter((it) => !theirs.has(it))];
  console.log(
    `${rule}: both ${a.length - onlyTheirs.length}, only the plugin ${onlyTheirs.length}, only here ${onlyOurs.length}`,
  );
  for (const [side, places] of Object.entries({ plugin: onlyTheirs, here: onlyOurs }))
    for (const it of places) console.error(side, it);
}
