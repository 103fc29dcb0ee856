// The files that a promptfoo configuration names. A suite reads them each time that it loads, so an edit to a prompt or
// a check is gated as before.
import { closeSync, openSync, readFileSync } from "node:fs";
import { dirname, extname, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { isTypeScript } from "../../../analysis/javascript/imports.js";
import { mapTexts } from "../../../assertions/json-path.js";
import type { ScriptPlace } from "../../../assertions/scripted.js";
import { CallError, errorMessage, InputError, isInputError, within } from "../../../core/basics/errors.js";
import { isRecord, type Json, parseJson } from "../../../core/basics/json.js";
import { normalizeLineEnds } from "../../../core/basics/text.js";
import { readJsonc } from "../../../formats/jsonc.js";
import { LARGEST_OUTPUT } from "../../../formats/responses/read-stream.js";
import { readYaml } from "../../../formats/yaml/read.js";
import { unobserved } from "../../../host/app/intercept.js";
import { noteNamedModule } from "../../../host/app/trace.js";
import { onDisk, readUserText, realPathOf, upwards } from "../../../host/disk.js";
import { runUserCommand } from "../../../host/processes/user-command.js";
import { importFile, typeScriptImporter } from "../../../host/typescript/loader.js";
import { ownProgram } from "../../../tools/python/interpreter.js";
import CALL from "./call.py?raw";

/** A user's function. One that comes from a file or from Python has its source and places, so that an edit shows. */
export interface Script {
  // biome-ignore lint/suspicious/noExplicitAny: code that was written for promptfoo has no types for its arguments
  (...args: any[]): unknown;
  label?: string;
  source?: string;
  places?: readonly ScriptPlace[];
}

const IMAGES: Record<string, string> = { jpg: "jpeg", jpeg: "jpeg", png: "png", gif: "gif", webp: "webp" };

export const isScript = (file: string): boolean => /\.(?:[cm]?[jt]s|py)$/.test(file);

export function yamlIfValid(text: string): Json | undefined {
  try {
    return readYaml(text);
  } catch (error) {
    if (isInputError(error)) return undefined;
    throw error;
  }
}

async function callPython(folder: string, target: object, args: unknown[]): Promise<unknown> {
  // What a context cannot give is a getter that throws, and is not enumerable.
  const context = Object(args.at(-1));
  const absent = Object.getOwnPropertyNames(context).filter((key) => !Object.keys(context).includes(key));
  const own = ownProgram({ folders: upwards(folder) as [string], chosen: process.env.PROMPTFOO_PYTHON });
  const printed = await runUserCommand({
    name: "Python",
    command: [own ?? (process.platform === "win32" ? "python" : "python3"), "-B", "-c", CALL],
    cwd: folder,
    env: process.env,
    input: JSON.stringify({ ...target, args, absent }),
    longest: LARGEST_OUTPUT,
    seconds: 300,
    explain: (_, stderr) => stderr.split("\n").at(-1) as string,
  });
  const outcome = parseJson(printed.toString())?.value;
  if (!isRecord(outcome)) throw new CallError("the Python function returned nothing that JSON can hold");
  // An app's trace has only what this process opens. Without these, an edit to a prompt in Python would leave no sign.
  for (const file of outcome.used as string[]) closeSync(openSync(file, "r"));
  if (outcome.asked) return context[outcome.asked as string];
  if (outcome.error) throw new Error(outcome.error as string);
  return outcome.value;
}

async function exportOf(path: string, name: string | undefined): Promise<unknown> {
  try {
    noteNamedModule(unobserved(() => realPathOf(path)));
    const load = isTypeScript(path) ? await typeScriptImporter(dirname(path)) : importFile;
    const loaded = (await load(path)) as Record<string, Record<string, unknown> | undefined>;
    const main = loaded.default?.default ?? loaded.default ?? loaded;
    const found = name === undefined ? main : (loaded[name] ?? (main as typeof loaded)[name]);
    if (found === undefined) throw new Error(`it exports no ${name}`);
    return found;
  } catch (error) {
    throw new CallError(`${path} cannot be loaded: ${errorMessage(error)}`);
  }
}

/** The readers that `filesIn` gives. */
export type Files = ReturnType<typeof filesIn>;

/**
 * Gives the readers of the files in a folder, which is a URL or a path such as `__dirname`. They read each sort of file as promptfoo does.
 *
 * @example const files = filesIn(new URL("evals/", import.meta.url))
 */
export function filesIn(place: URL | string) {
  const folder = typeof place === "string" ? resolve(place) : fileURLToPath(place);
  const content = (file: string): string => within(file, () => normalizeLineEnds(readUserText(resolve(folder, file))));
  const withFiles = (value: unknown): unknown =>
    mapTexts(value, (text) => (text.startsWith("file://") ? data(text.slice("file://".length)) : text));

  /** JSON or YAML as data, and any other file as its text. */
  function data(file: string): unknown {
    const text = content(file);
    const read = /\.json$/.test(file) ? readJsonc : /\.ya?ml$/.test(file) ? readYaml : undefined;
    return read ? within(file, () => read(text)) : text;
  }

  /** A variable's value. YAML becomes JSON text, and an image becomes a data URL. */
  function variable(file: string): string {
    const image = IMAGES[extname(file).slice(1).toLowerCase()];
    const bytes = (): string => onDisk(`read ${file}`, () => readFileSync(resolve(folder, file), "base64"));
    if (image) return `data:image/${image};base64,${bytes()}`;
    return /\.ya?ml$/.test(file) ? JSON.stringify(data(file)) : content(file).trim();
  }

  function promptsIn(file: string): string[] {
    const text = content(file);
    if (file.endsWith(".txt")) return text.split(/^[ \t]*---[ \t]*$/m).flatMap((part) => part.trim() || []);
    if (file.endsWith(".jsonl")) return text.split("\n").filter(Boolean);
    const parsed = file.endsWith(".json") ? parseJson(text)?.value : /\.ya?ml$/.test(file) && yamlIfValid(text);
    return [parsed ? JSON.stringify(withFiles(parsed)) : text];
  }

  /** The prompts in a file, by name. The second and later ones have `#2` and so on after the name. */
  function prompts(file: string, name = file): Record<string, string> {
    const found = promptsIn(file);
    if (found.length === 0) throw new InputError(`${file} holds no prompt.`);
    return Object.fromEntries(found.map((prompt, at) => [at === 0 ? name : `${name}#${at + 1}`, prompt]));
  }

  /** What a JavaScript or TypeScript file exports. It is imported on first use. */
  const exported = (file: string, name?: string): Promise<unknown> => exportOf(resolve(folder, file), name);

  /** A function in a JavaScript, TypeScript or Python file. */
  function script(file: string, name?: string): Script {
    async function call(...args: unknown[]): Promise<unknown> {
      if (file.endsWith(".py")) return callPython(folder, { file: resolve(folder, file), name }, args);
      const found = await exported(file, name);
      if (typeof found !== "function") throw new CallError(`${file} exports no function`);
      return found(...args);
    }
    // An edit to a check must not make the app's outputs stale, so this read is not traced.
    const source = unobserved(() => content(file));
    return Object.assign(call, {
      label: name ? `${file}:${name}` : file,
      source,
      places: [{ file: resolve(folder, file) }],
    });
  }

  /** A function of `output` and `context` in Python: one expression, or several lines with `return`. */
  function python(body: string): Script {
    const lines = body.includes("\n") ? body.split("\n") : [`return ${body}`];
    const source = ["def main(output, context):", ...lines].join("\n    ");
    return Object.assign((...args: unknown[]) => callPython(folder, { source }, args), { source, places: [] });
  }

  return { folder, data, variable, prompts, exported, script, python };
}
