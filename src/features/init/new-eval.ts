// Writes the file of a new eval, for `new`.
import { InputError } from "../../core/basics/errors.js";
import { onDisk, statOf, writeWithFolders } from "../../host/disk.js";

export interface Draft {
  name: string;
  kind: "agent" | "skill" | "none";
  target: string | undefined;
  /** An eval with a description is written as a stub. */
  description: string | undefined;
}

const PROMPT = "Describe this workspace in notes.md, and say what you wrote.";
const quoted = (word: string): string =>
  /^[a-z][\w./-]*$/i.test(word) && !/^(?:true|false|null)$/i.test(word) ? word : JSON.stringify(word);

function markdownOf({ name, kind, target, description }: Draft): string {
  const front = `name: ${quoted(name)}\n${target === undefined ? "" : `target: ${quoted(target)}\n`}kind: ${kind}`;
  const fenced = (title: string, language: string, text: string): string =>
    `## ${title}\n\n\`\`\`${language}\n${text}\n\`\`\``;
  const body =
    description !== undefined
      ? [`## Description\n\n${description}`]
      : kind === "none"
        ? [fenced("Assert", "yaml", "files:\n  exists: [README.md]")]
        : [
            fenced("Act", "prompt", PROMPT),
            fenced("Assert", "yaml", "files:\n  exists: [notes.md]\ncontains:\n  - { text: notes, ignore_case: true }"),
          ];
  return `---\n${front}\n---\n\n# ${name}\n\n${body.join("\n\n")}\n`;
}

function codeOf({ name, kind, target, description }: Draft): string {
  const steps =
    description !== undefined
      ? [`describe(${JSON.stringify(description)})`]
      : kind === "none"
        ? ['check("has a README", ({ read }) => read("README.md") !== null)']
        : [`prompt("${PROMPT}")`, 'expectFile("notes.md")', 'expectContains("notes", { ignoreCase: true })'];
  const options = `{ ${target === undefined ? "" : `target: ${JSON.stringify(target)}, `}kind: "${kind}" }`;
  const chain = [`export default new Eval("${name}", ${options})`, ...steps, "build();"].join("\n  .");
  return `import { Eval } from "replaygate";\n\n${chain}\n`;
}

export function writeEval(file: string, draft: Draft): void {
  if (statOf(file)) throw new InputError(`${file} is there already. Give another name.`);
  onDisk(`write ${file}`, () => writeWithFolders(file, file.endsWith(".md") ? markdownOf(draft) : codeOf(draft), "wx"));
}
