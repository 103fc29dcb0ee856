// Does the work of `init --from`: it writes the suite that stands for a promptfoo configuration, and says what did not
// come over. It runs none of the configuration's code, calls nothing and writes over no file.
import { writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as own from "../../assertions/output/table.js";
import { InputError, within } from "../../core/basics/errors.js";
import { isRecord } from "../../core/basics/json.js";
import { count, listSome, oneLine } from "../../core/basics/text.js";
import { lackingInClone } from "../../host/app/cloned-files.js";
import { isFile, onDisk, pathFrom, realPathOf, statOf } from "../../host/disk.js";
import { dotenvOf } from "../../host/dotenv.js";
import { createStoreFolder } from "../../host/file-storage.js";
import { createFiles } from "../../host/files.js";
import { locate } from "../../host/project-root.js";
import { suiteFiles } from "../../project/load.js";
import { cannot, type Move, orElse, type Settings, withoutRefs } from "./move.js";
import { filesIn } from "./runtime/files.js";
import * as library from "./runtime/library.js";
import { secretsOf } from "./secrets.js";
import { call, calledIn, print } from "./source.js";
import { type Plan, planSuites } from "./suites.js";

function readConfig(move: Move, file: string): Settings {
  const config = withoutRefs(move.files.data(file), move.files) as Settings;
  if (!isRecord(config) || !(config.providers ?? config.targets ?? config.tests))
    throw new InputError(`${file} is not a promptfoo configuration: it has no providers and no tests.`);
  for (const [name, value] of Object.entries((config.env ?? {}) as Settings)) {
    const isPublic = !String(value).includes("{{") && move.secrets.under(name, String(value), true).length === 0;
    if (isPublic) move.env[name] = String(value);
    else move.remarks.add(`${name} was not copied from env. Set it in .env.`);
  }
  const { grader } = (config as Settings).commandLineOptions ?? {};
  const defaults = config.defaultTest as Settings | undefined;
  if (!grader || typeof defaults === "string") return config;
  return { ...config, defaultTest: { ...defaults, options: { ...defaults?.options, provider: grader } } };
}

function sourceOf({ prompts, providers, suites }: Plan, from: string, folder: string): string {
  const defined = suites.map((suite) => call("defineSuite", suite));
  const body = [
    `const prompts = ${print(prompts)};`,
    `const providers = ${print(providers)};`,
    `export default ${print(defined.length === 1 ? defined[0] : defined)};`,
  ];
  const used = calledIn([prompts, providers, defined]);
  if (suites.some((suite) => "run" in suite)) used.add("ask").add("restoreOrder");
  if ([...used].some((name) => /^(?:files\.\w+|exec|scriptProvider|throughPromptfoo)$/.test(name))) {
    const url = `./${folder.split("/").map(encodeURIComponent).join("/")}${folder && "/"}`;
    body.unshift(`const files = filesIn(new URL("${url}", import.meta.url));`);
    used.add("filesIn");
  }
  const importing = (wanted: (name: string) => boolean, module: string): string[] => {
    const names = [...used].filter(wanted).sort();
    return names.length > 0 ? [`import { ${names.join(", ")} } from "${module}";`] : [];
  };
  const head = [
    `// This suite was made from ${oneLine(from)}, and no longer reads it.`,
    ...importing((name) => name === "defineSuite" || (name in own && !(name in library)), "replaygate"),
    ...importing((name) => name in library, "replaygate/promptfoo"),
  ];
  return `${[head.join("\n"), ...body].join("\n\n")}\n`;
}

function accountOf({ lost, remarks, secrets }: Move): string[] {
  const keys = secrets
    .variables()
    .map(({ name, key }) => `A secret under "${key}" was not copied. Set ${name} in .env.`);
  const losses = [...lost].map(([what, times]) => (times > 1 ? `${what} (${times} times)` : what));
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [title, ...lines.map((line) => `  ${oneLine(secrets.hide(line))}`)] : [];
  return [
    ...section("Not brought. The suite cannot pass until you replace or delete these in it:", losses),
    ...section("To check:", [...keys, ...remarks]),
  ];
}

/** Writes the suite into `folder`, and gives the lines that tell the user about it. */
export function writeSuiteFrom(configFile: string, folder: string): string[] {
  if (!isFile(configFile)) throw new InputError(`${configFile}: there is no such file.`);
  if (!/\.(?:ya?ml|json)$/.test(configFile))
    throw new InputError(
      `${configFile}: --from reads a promptfoo configuration in YAML or JSON. Name a file of tests under "tests" in one.`,
    );
  const location = locate(folder);
  const target = join(location.root, location.path);
  // Suites that exist keep the root that they have, or their paths and recordings would be left behind.
  const root = suiteFiles({ root: location.root, path: "" }).length > 0 ? location.root : target;
  const home = realPathOf(dirname(resolve(configFile)));
  const from = pathFrom(target, join(home, basename(configFile)));
  const name = (
    pathFrom(root, join(home, basename(configFile)))
      .replace(/\.\w+$/, "")
      .replace("promptfooconfig", "promptfoo")
      .match(/[\p{L}\p{N}]+/gu) ?? ["promptfoo"]
  ).join("-");
  const file = `${name}.suite.mjs`;
  if (statOf(join(target, file))) throw new InputError(`${file} is there already. Rename or delete it first.`);

  const environment = [...Object.entries(process.env as Record<string, string>), ...dotenvOf(root), ...dotenvOf(home)];
  const disk = createFiles(home);
  const [files, read, lacking] = [filesIn(pathToFileURL(`${home}/`)), new Set<string>(), lackingInClone(root)];
  function data(path: string): unknown {
    read.add(path);
    return files.data(path);
  }
  const move: Move = {
    files: { ...files, data },
    isIgnored: (path) => lacking(resolve(home, path)) !== undefined,
    glob: (pattern) => disk.glob([pattern]),
    secrets: secretsOf(environment, name),
    env: {},
    lost: new Map(),
    remarks: new Set(),
  };
  const config = readConfig(move, basename(configFile));
  const plan = within(configFile, () => orElse(() => planSuites(move, config, name, pathFrom(root, home)), cannot));
  if (plan.suites.length === 0) throw new InputError(`${configFile} has no tests.`);
  const source = sourceOf(plan, from, pathFrom(target, home));
  const copied = [...read].filter((path) => !source.includes(JSON.stringify(path)));
  onDisk(`write in ${folder}`, () => {
    createStoreFolder(root);
    writeFileSync(join(target, file), source, { flag: "wx" });
  });
  return [
    `Wrote ${file}, with ${count(plan.cases, "case")} in ${count(plan.suites.length, "suite")}.`,
    `From now on edit the suite. It does not read ${move.secrets.hide(listSome(copied, 10))}.`,
    ...accountOf(move),
  ];
}
