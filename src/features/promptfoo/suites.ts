// Plans the suites that stand for a configuration. Its tests share a suite, unless they differ in something that a
// suite has only one of: its providers, its prompts, its transform or its judge.
import { posix } from "node:path";
import { isRecord } from "../../core/basics/json.js";
import { groupBy } from "../../core/basics/text.js";
import { isOutside } from "../../host/disk.js";
import { assertionsOf } from "./assertions.js";
import { cannot, isReference, listed, lostCheck, type Move, orElse, remarkOnOthers, type Settings } from "./move.js";
import { freeName, type Prompt, promptsOf } from "./prompts.js";
import { judgeOf, labelOf, type ProviderSpec, providerOf, providerSpecs, withFiles } from "./providers.js";
import { scriptIn, transformOf } from "./scripts.js";
import { type Code, call, calledIn, code, options, print, valueToday } from "./source.js";
import { itemsOf, testsOf } from "./tests.js";

export interface Plan {
  prompts: object;
  providers: Record<string, Code>;
  suites: object[];
  cases: number;
}

interface PlannedTest {
  settings: { setup?: object | undefined; variants?: object[] | undefined; judge?: object | undefined };
  entry: Settings & { assertions: Code[] };
}

const CONFIG_KEYS =
  "$schema description prompts providers targets tests defaultTest scenarios env assertionTemplates evaluateOptions commandLineOptions outputPath sharing writeLatestResults".split(
    " ",
  );

/** What these keys do can add checks or change their results. */
const LOST_KEYS = {
  redteam: "its tests are made by promptfoo. Bring the file that it generates",
  extensions: "replaygate runs no hooks",
};

/** A test's other options are settings for its provider. */
const OPTION_KEYS =
  "prefix suffix transform postprocess transformVars provider rubricPrompt factuality disableVarExpansion storeOutputAs runSerially disableConversationVar repeat".split(
    " ",
  );

/** A test names a provider or a prompt by its whole label, by the start of it before a colon, or with a wildcard. */
const isAmong = (labels: string[], wanted: unknown): boolean =>
  !Array.isArray(wanted) ||
  wanted.some((name) =>
    labels.some(
      (label) => label === name || label.startsWith(String(name).replace(/\*?$/, (star) => (star ? "" : ":"))),
    ),
  );

const slug = (text: string): string =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join("-").slice(0, 44).replace(/-$/, "");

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
  const prompts = promptsOf(move, config.prompts);
  const specs = providerSpecs(move, config.providers ?? config.targets);
  const { tests, lost } = testsOf(move, config);
  for (const [what, why] of Object.entries(LOST_KEYS)) if (listed(config[what]).length > 0) lost.push({ what, why });
  const providers: Plan["providers"] = {};
  const [names, ids, programs, known] = [
    new Set<string>(),
    new Set<string>(),
    new Set<string>(),
    new Map<string, string>(),
  ];
  const stored = tests.flatMap((test) => test.options.storeOutputAs ?? []);

  function providerName(spec: ProviderSpec, more: Settings): string {
    const key = JSON.stringify([spec, more]);
    if (!known.has(key)) {
      const provider = providerOf(move, spec, more, programs);
      known.set(key, freeName(move.secrets.hide(labelOf(spec)), names));
      providers[known.get(key) as string] = provider;
    }
    return known.get(key) as string;
  }

  function pairsOf(test: Settings): { spec: ProviderSpec; prompt: Prompt; more: Settings }[] {
    const given = Object.fromEntries(Object.entries(test.options).filter(([key]) => !OPTION_KEYS.includes(key)));
    const chosen = test.provider
      ? providerSpecs(move, test.provider)
      : specs.filter(({ id, label = id }) => isAmong([id, label], test.providers));
    return [...new Map(chosen.map((spec) => [JSON.stringify(spec), spec])).values()].flatMap((spec) =>
      prompts
        .filter(({ labels }) => isAmong(labels, spec.prompts) && isAmong(labels, test.prompts))
        .map((prompt) => ({ spec, prompt, more: { ...prompt.config, ...given } })),
    );
  }

  function planTest(test: Settings, id: string): PlannedTest {
    if (test.unusable) cannot(test.unusable);
    const { prefix, suffix, transformVars, transform = test.options.postprocess } = test.options;
    const output = test.providerOutput || undefined;
    const pairs = pairsOf(test);
    if (pairs.length === 0 && output === undefined) cannot("it has no provider, or no prompt");
    const earlier = stored.find(
      (each) => each !== test.options.storeOutputAs && new RegExp(`\\{\\{\\W*${each}\\b`).test(print([test, prompts])),
    );
    if (earlier) cannot(`it needs ${earlier}, the output of another test`);
    const input = move.secrets.toVariables(test.vars, false);
    const scripted = Object.keys(input).filter((key) => isReference(input[key]));
    const isUnknown = (key: string): boolean =>
      Boolean(transformVars) || scripted.includes(key) || /\{\{\s*env\b/.test(JSON.stringify(input[key] ?? ""));
    // A contextTransform reads the output from before the test's transform, so then each assertion applies that itself.
    const isLate = output !== undefined || JSON.stringify(test.assert).includes('"contextTransform":');
    const transformer = transform ? transformOf(move, transform) : undefined;
    const scriptedVars = options(
      Object.fromEntries(scripted.map((key) => [key, scriptIn(move, input[key], "get_var")])),
    );
    const setup = {
      prefix,
      suffix,
      transform: isLate ? undefined : transformer,
      transformVars: transformVars && transformOf(move, transformVars, "vars"),
      scriptedVars,
    };
    const entry = { input: options(input), output, metadata: options(move.secrets.toVariables(test.metadata, false)) };
    if (move.secrets.areIn(print([setup, entry]))) cannot("it holds what looks like a secret");
    const variants =
      output === undefined
        ? pairs.map(({ spec, prompt, more }) => ({ provider: providerName(spec, more), prompt: prompt.name }))
        : undefined;
    const tools = pairs.flatMap(({ spec, more }) => {
      const { tools, functions } = { ...spec.config, ...more };
      return orElse(
        () => listed(valueToday(withFiles(move, { all: tools ?? functions }).all)).flat() as Settings[],
        () => [],
      );
    });
    const graders: unknown[] = [];
    const assertions = assertionsOf(move, {
      test,
      tools,
      transform: isLate ? transformer : undefined,
      isUnknown,
      graders,
    });
    const description = typeof test.description === "string" ? move.secrets.hide(test.description) : undefined;
    return {
      settings: { setup: variants && options(setup), variants, judge: judgeOf(move, graders) },
      entry: {
        id,
        description: description === id ? undefined : description,
        ...entry,
        trials: variants && test.options.repeat,
        assertions,
      },
    };
  }

  const checksIn = (assertions: unknown): Settings[] =>
    orElse(
      () => itemsOf(move, assertions),
      (): Settings[] => [{}],
    ).flatMap((each) => (each?.type === "assert-set" ? checksIn(each.assert) : [each]));

  function placeholder(id: string, losses: string[], why: string): PlannedTest {
    return { settings: {}, entry: { id, output: "", assertions: losses.map((what) => lostCheck(move, what, why)) } };
  }

  const planned = tests.map((test, at) => {
    const id = freeName(slug(move.secrets.hide(String(test.description ?? ""))) || `test-${at + 1}`, ids);
    const types = checksIn(test.assert).map((each) => `${each?.type} in a test that was not brought`);
    return orElse(
      () => planTest(test, id),
      (why) => placeholder(id, types.length > 0 ? types : ["a test"], why),
    );
  });
  if (planned.length === 0) for (const spec of specs) providerName(spec, {});
  const missing = lost.map(({ what, why }) => placeholder(freeName("not-brought", ids), [what], why));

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
      "dependsOn lists every file in the language of a provider's program. Narrow it to what that imports.",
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
