// Plans the suites that stand for a configuration. Its tests share a suite, unless they differ in something that a
// suite has only one of: its providers, its prompts, its transform or its judge.
import { posix } from "node:path";
import { isRecord } from "../../core/basics/json.js";
import { groupBy } from "../../core/basics/text.js";
import { isOutside } from "../../host/disk.js";
import { type PlannedTest, planCases } from "./cases.js";
import { listed, type Move, remarkOnOthers, type Settings } from "./move.js";
import { promptsOf } from "./prompts.js";
import { providerSpecs } from "./providers.js";
import { type Code, call, calledIn, code, options, print } from "./source.js";
import { testsOf } from "./tests.js";

export interface Plan {
  prompts: object;
  providers: Record<string, Code>;
  suites: object[];
  cases: number;
}

const CONFIG_KEYS = `$schema description prompts providers targets tests defaultTest scenarios env assertionTemplates
  evaluateOptions commandLineOptions outputPath sharing writeLatestResults`.split(/\s+/);

/** What these keys do can add checks or change their results. */
const LOST_KEYS = {
  redteam: "replaygate does not make a red team's tests",
  extensions: "replaygate runs no hooks",
};

/** Lists the assertions at the start of every case once, for the suite. */
function withShared(entries: PlannedTest["entry"][]): { assertions?: Code[]; cases: object[] } {
  const first = entries[0]?.assertions ?? [];
  const differs = first.findIndex((each, at) =>
    entries.some(({ assertions }) => print(assertions[at]) !== print(each)),
  );
  const shared = entries.length < 2 ? [] : first.slice(0, differs < 0 ? undefined : differs);
  const own = (assertions: Code[]) => (assertions.length > shared.length ? assertions.slice(shared.length) : undefined);
  return {
    ...(shared.length > 0 && { assertions: shared }),
    cases: entries.map((each) => ({ ...each, assertions: own(each.assertions) })),
  };
}

/** Nothing traces what another process imports, so every file in a program's language counts. */
function globsFor(programs: string[]): string[] | undefined {
  const globs = programs.flatMap((file) => {
    const ending = /\.(?:[cm]?[jt]s|py|rb|go|php|sh)$/.exec(file)?.[0];
    const top = isOutside(file) ? posix.dirname(file) : "";
    return ending
      ? [file, posix.join(top, `**/*${ending}`), ...(ending === ".mjs" ? ["!**/*.suite.mjs"] : [])]
      : [file];
  });
  return globs.length > 0 ? [...new Set(globs)] : undefined;
}

/** `folder` leads from the project's root to the configuration. */
export function planSuites(move: Move, config: Settings, name: string, folder: string): Plan {
  remarkOnOthers(move, config, [...CONFIG_KEYS, ...Object.keys(LOST_KEYS)], "The key");
  const specs = providerSpecs(move, config.providers ?? config.targets);
  // The providers' secrets are learnt first, so that they are also found in a prompt or a test.
  for (const { id, config: settings } of specs) move.secrets.toVariables({ id, settings }, true);
  const prompts = promptsOf(move, config.prompts);
  const { tests, lost } = testsOf(move, config);
  for (const [what, why] of Object.entries(LOST_KEYS)) if (listed(config[what]).length > 0) lost.push({ what, why });
  const { planned, missing, providers, programs } = planCases(move, { prompts, specs, tests, lost });

  // A test that asks no judge, or has a stored output, fits into a suite with any judge or with any variants.
  const all = [...planned, ...missing];
  const usual = all.find(({ settings }) => settings.variants)?.settings;
  const runOf = ({ settings }: PlannedTest) => (settings.variants ? settings : { ...usual, judge: settings.judge });
  const groups = [...groupBy(all, (each) => print({ ...runOf(each), judge: undefined })).values()].flatMap((group) => {
    const first = group.find(({ settings }) => settings.judge)?.settings.judge;
    return [...groupBy(group, ({ settings }) => print(settings.judge ?? first)).values()];
  });

  if (programs.size > 0)
    move.remarks.add(
      "dependsOn lists every file in the language of a provider's program. Narrow it to what that imports, and add the other files that an exec: program reads.",
    );
  const { repeat } = { ...config.evaluateOptions, ...config.commandLineOptions };
  const suites = groups.map((group, at) => {
    const { setup, variants } = runOf(group[0] as PlannedTest);
    const entries = group.map(({ entry }) => entry);
    const isWhole = variants?.length === prompts.length * Object.keys(providers).length;
    const app = {
      variants: isWhole ? { provider: code("Object.keys(providers)"), prompt: code("Object.keys(prompts)") } : variants,
      run: call(
        "(vars, context) => ask",
        { prompts: code("prompts"), providers: code("providers"), ...setup },
        code("vars"),
        code("context"),
      ),
      parse: code("restoreOrder"),
      dependsOn: globsFor([...programs].map((file) => posix.join(folder, file))),
      env: options(move.env),
      trials: repeat > 1 ? repeat : undefined,
      recordLatency: calledIn(entries).has("maxLatency") || undefined,
    };
    return {
      name: at === 0 ? name : `${name}-${at + 1}`,
      description:
        isRecord(config.description) || !config.description ? undefined : move.secrets.hide(String(config.description)),
      ...(variants && app),
      judge: group.find(({ settings }) => settings.judge)?.settings.judge,
      ...withShared(entries),
    };
  });
  return {
    prompts: Object.assign({}, ...prompts.map(({ source }) => source)),
    providers,
    suites,
    cases: planned.length,
  };
}
