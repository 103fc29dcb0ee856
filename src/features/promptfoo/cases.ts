// Turns each of promptfoo's tests into a case, with the providers, prompts and judge that it needs from its suite.
import { assertionsOf } from "./assertions.js";
import { judgeOf } from "./graders.js";
import { cannot, isReference, listed, lostCheck, type Move, orElse, type Settings } from "./move.js";
import { freeName, type Prompt } from "./prompts.js";
import { labelOf, type ProviderSpec, providerOf, providerSpecs, withFiles } from "./providers.js";
import { scriptIn, transformOf } from "./scripts.js";
import { type Code, options, print, valueToday } from "./source.js";
import { itemsOf, type LostTests } from "./tests.js";

export interface PlannedTest {
  settings: { setup?: object | undefined; variants?: object[] | undefined; judge?: object | undefined };
  entry: Settings & { assertions: Code[] };
}

interface Parts {
  prompts: Prompt[];
  specs: ProviderSpec[];
  tests: Settings[];
  lost: LostTests[];
}

/** A test's other options are settings for its provider. */
const OPTION_KEYS = `prefix suffix transform postprocess transformVars provider rubricPrompt factuality
  disableVarExpansion storeOutputAs runSerially disableConversationVar repeat`.split(/\s+/);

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

/** `missing` are the cases that stand for lost tests, and `programs` the files that providers start as processes. */
export function planCases(move: Move, { prompts, specs, tests, lost }: Parts) {
  const providers: Record<string, Code> = {};
  const [names, ids, programs] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const known = new Map<string, string>();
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
    // An id goes into the store and into reports, where redaction would not know an address that has become a slug.
    const id = freeName(slug(move.secrets.redact(String(test.description ?? ""))) || `test-${at + 1}`, ids);
    const types = checksIn(test.assert).map((each) => `${each?.type} in a test that was not brought`);
    return orElse(
      () => planTest(test, id),
      (why) => placeholder(id, types.length > 0 ? types : ["a test"], why),
    );
  });
  if (planned.length === 0) for (const spec of specs) providerName(spec, {});
  const missing = lost.map(({ what, why }) => placeholder(freeName("not-brought", ids), [what], why));
  return { planned, missing, providers, programs };
}
