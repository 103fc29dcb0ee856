import { join } from "node:path";
import { isRecord } from "../core/json.js";
import { readConfig } from "../host/disk.js";

/** A package's test script, with the scripts that it runs written out. */
export function testScript(home: string): string {
  const { scripts } = readConfig(join(home, "package.json"));
  const expand = (name: string, depth: number): string => {
    const script = isRecord(scripts) ? scripts[name] : undefined;
    if (typeof script !== "string" || depth > 3) return "";
    return script.replace(
      /\b(?:npm run|pnpm run|pnpm|yarn run|yarn) ([\w:.-]+)/g,
      (call, inner) => expand(inner, depth + 1) || call,
    );
  };
  return expand("test", 0);
}

const WITH_VALUE =
  /^(?:--import|--require|-r|--loader|--experimental-loader|--conditions|-C|--env-file(?:-if-exists)?)$/;
const ALONE = /^--(?:experimental-(?!test-(?:coverage|isolation))[\w-]+|expose[-_]gc|no-warnings|no-deprecation)$/;

/** The flags in a script's `node --test` command that decide how tests load. */
export function nodeArgsIn(script: string): string[] {
  const command = script.split(/&&|\|\||;/).find((part) => /\s--test(?:\s|$)/.test(part)) ?? "";
  const words = (command.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? []).map((word) => word.replace(/["']/g, ""));
  const start = words.findIndex((word) => word === "node" || word === "tsx");
  const args = words[start] === "tsx" ? ["--import", "tsx"] : [];
  for (let at = start + 1; at < words.length; at++) {
    const word = words[at] as string;
    if (WITH_VALUE.test(word)) args.push(word, words[++at] ?? "");
    else if (WITH_VALUE.test(word.split("=")[0] as string) || ALONE.test(word)) args.push(word);
  }
  return args;
}
