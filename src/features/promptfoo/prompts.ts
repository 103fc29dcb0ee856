// A configuration's prompts. One that is in a file stays there, since the app may read that file too.
import { isRecord } from "../../core/basics/json.js";
import { cannot, listed, type Move, noteLoss, orElse, type Settings, targetOf } from "./move.js";
import { isScript } from "./runtime/files.js";
import { namesInPrompt } from "./runtime/template.js";
import { scriptIn } from "./scripts.js";
import { call, SPREAD } from "./source.js";

export interface Prompt {
  name: string;
  /** The labels and ids by which a test or a provider may name it. */
  labels: string[];
  /** The settings that it gives to each provider. */
  config: Settings | undefined;
  /** The members that it adds to the suite's `prompts`. */
  source: object;
}

/** Makes a name that can be part of a variant's, and that is not yet taken. */
export function freeName(wanted: string, taken: Set<string>): string {
  const base =
    wanted
      .replace(/[\]\p{Cc}]+/gu, " ")
      .trim()
      .slice(-44) || "unnamed";
  let name = base;
  for (let turn = 2; taken.has(name); turn++) name = `${base}-${turn}`;
  taken.add(name);
  return name;
}

const looksLikeFile = (raw: string): boolean =>
  raw.startsWith("file://") || /^[^\s{]+\.(?:[cm]?[jt]s|py|j2|jsonl?|md|txt|ya?ml|csv)(?::[\w.]+)?$/.test(raw);

function checkTemplate(text: string): void {
  if (namesInPrompt(text).includes("_conversation")) cannot("it uses _conversation. Write the case with turns");
}

export function promptsOf(move: Move, given: unknown): Prompt[] {
  const taken = new Set<string>();
  const named = (wanted: string): string => freeName(move.secrets.hide(wanted), taken);

  function inFile(file: string, entry: Settings, exported: string | undefined): Omit<Prompt, "config">[] {
    const target = exported ? `${file}:${exported}` : file;
    const name = named(entry.label?.toString() ?? target);
    if (isScript(file)) {
      if (file.endsWith(".py") && !exported) cannot("name the function that makes it, as in prompt.py:create");
      return [{ name, labels: [target], source: { [name]: scriptIn(move, target) } }];
    }
    if (!/\.(?:j2|jsonl?|md|txt|ya?ml)$/.test(file)) cannot("prompts are read from text, Markdown, JSON and YAML");
    const source = { [SPREAD + name]: call("files.prompts", file, name === file ? undefined : name) };
    return Object.entries(move.files.prompts(file, name)).map(([each, text]) => {
      checkTemplate(text);
      return { name: each, labels: [file], source };
    });
  }

  function read(entry: Settings, fallback: string): Omit<Prompt, "config">[] {
    const raw = entry.raw ?? entry.id;
    if (typeof raw !== "string") cannot("it has no text");
    if (/^(?:exec:|(?:portkey|langfuse|helicone):\/\/)/.test(raw)) cannot("it comes from a program or a service");
    if (looksLikeFile(raw)) {
      const [pattern, exported] = targetOf(raw);
      const files = move.glob(pattern);
      return files.length > 0
        ? files.flatMap((file) => inFile(file, entry, exported))
        : cannot(`no file matches ${pattern}`);
    }
    checkTemplate(raw);
    const name = named(entry.label?.toString() ?? (entry.raw && entry.id) ?? fallback);
    return [{ name, labels: [raw], source: { [name]: move.secrets.toVariables(raw, false, "prompt") } }];
  }

  const entries = isRecord(given)
    ? Object.entries(given).map(([raw, label]) => ({ raw, label }))
    : listed(given ?? "{{prompt}}").map((item) => (isRecord(item) ? item : { raw: item }));
  return entries.flatMap((entry: Settings, at) => {
    const fallback = `prompt-${at + 1}`;
    const prompts = orElse(
      () => read(entry, fallback),
      (why) => {
        const name = named(entry.label?.toString() ?? fallback);
        return [
          {
            name,
            labels: [targetOf(String(entry.raw ?? entry.id))[0]],
            source: { [name]: call("unavailable", noteLoss(move, `the prompt ${name}`, why)) },
          },
        ];
      },
    );
    const own = [entry.label, entry.id].filter((label) => typeof label === "string");
    return prompts.map((prompt) => ({ ...prompt, labels: [...prompt.labels, ...own], config: entry.config }));
  });
}
