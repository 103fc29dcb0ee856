// The prompt that asks a model to write tests. It is an input of recordings, so an edit to it makes all of them stale.
import { reject } from "../../core/basics/validate.js";
import type { ScoreTask } from "../../tools/sandbox/task.js";

export const SYSTEM = "You write unit tests.";

const DEFAULT = `Write thorough unit tests for this {{language}} module, with {{framework}}. Import it as {{module}}.

{{code}}

Cover every branch, edge values and errors, so that any bug in it would make a test fail. Every test must pass on the code as it is. Use only the standard library, do not copy the module, and mock the network and other programs. Answer with one fenced code block.`;

const WORDS = {
  python: { language: "Python", framework: "pytest", module: "solution" },
  javascript: { language: "JavaScript", framework: "node:test and node:assert", module: "./solution.js" },
};

export function promptFor({ language, code, files = {} }: ScoreTask, template = DEFAULT): string {
  const fenced = (text: string, tag = ""): string => `\`\`\`${tag}\n${text.trim()}\n\`\`\``;
  const beside = Object.entries(files).map(([path, text]) => `Beside it is ${path}:\n${fenced(text)}`);
  const values = new Map(
    Object.entries({ ...WORDS[language], code: [fenced(code, language), ...beside].join("\n\n") }),
  );
  if (!/\{\{\s*code\s*\}\}/.test(template)) reject("prompt", "has no {{code}}, so the model would not see the task.");
  return template.replace(
    /\{\{\s*(\w+)\s*\}\}/g,
    (whole, name: string) =>
      values.get(name) ?? reject("prompt", `has ${whole}. Use one of: ${[...values.keys()].join(", ")}.`),
  );
}
