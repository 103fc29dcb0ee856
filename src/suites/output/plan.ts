// Turns an output suite into a plan. This file imports nothing from Node.

import { type AssertionSpec, assertionOrSpec } from "../../assertions/from-spec.js";
import { path } from "../../assertions/json-path.js";
import { isAssertion } from "../../assertions/output/combine.js";
import type { Assertion, Output } from "../../assertions/output/output.js";
import { fill, placeholdersIn } from "../../assertions/placeholders.js";
import type { Scope } from "../../core/assertion.js";
import { InputError, isInputError, within } from "../../core/basics/errors.js";
import { hashValue, shortValueHash } from "../../core/basics/hash.js";
import { isRecord } from "../../core/basics/json.js";
import { count, listSome } from "../../core/basics/text.js";
import { type Checked, reject } from "../../core/basics/validate.js";
import type { Hashes } from "../../core/call.js";
import type { PlannedCase } from "../../core/plan.js";
import type { Ports } from "../../core/ports.js";
import { caseIds, createRedactor, firstRevisionId } from "../../core/redaction/redact.js";
import { SECRET_TYPES } from "../../core/redaction/replace.js";
import type { Content } from "../../core/store/case-file.js";
import { gateFromSetting } from "../../core/trials.js";
import type { AppPlayerFor, AppSettings } from "../app/app-player.js";
import { completePlan, dependencyInputs } from "../common.js";
import type { GatheredOutput, PlanOfSort } from "../sorts.js";
import { type AppCall, playOutput, UNPINNED_NOTE } from "./case.js";
import { gatherOutput } from "./parse-output.js";
import { type outputCase, outputSuite } from "./spec.js";

type CheckedCase = Checked<typeof outputCase>;

const EQUALS_EXPECTED: AssertionSpec = { type: "equals", value: "{{expected}}" };

/**
 * Gives the id of an assertion that has placeholders. The id names the placeholders and not their values. So an edited
 * value shows as a change to the same assertion, and the value stays out of the store.
 */
function templateId({ at, ...spec }: AssertionSpec): string {
  if (at !== undefined) return `at(${at},${templateId(spec)})`;
  const weighed = Array.isArray(spec.parts) ? spec.parts.map((part) => part?.assertion) : [];
  const parts = [spec.assertion, spec.assertions, weighed].flat().filter(isRecord) as AssertionSpec[];
  const inside =
    parts.length > 0 ? parts.map((part) => (isAssertion(part) ? part.id : templateId(part))) : placeholdersIn(spec);
  const named = spec.name ?? inside.join(",");
  return named ? `${spec.type}(${named})` : spec.type;
}

function buildFromTemplate(template: AssertionSpec, { input, metadata, expected }: CheckedCase): Assertion {
  const id = templateId(template);
  const spec = fill(template, { input, metadata, expected });
  try {
    return { ...assertionOrSpec(spec, id), id };
  } catch (error) {
    if (!isInputError(error) || !error.refusesText) throw error;
    throw new InputError(`${error.message} A table's cell is text, unless its column is listed under "json".`);
  }
}

const expectedPlaceholders = (assertions: readonly (Assertion | AssertionSpec)[]): string[] =>
  placeholdersIn(assertions.filter((item) => !isAssertion(item))).filter((name) => name.startsWith("expected"));

/** Lists the fields of `expected` that no assertion uses, in the cases whose assertions use other fields of it. */
function unusedFields({ assertions: shared = [], cases }: Checked<typeof outputSuite>): string[] {
  const unused = cases.flatMap(({ expected, assertions = [] }) => {
    const used = isRecord(expected)
      ? expectedPlaceholders([...shared, ...assertions]).map((name) => path(name, "").steps[1])
      : [];
    if (used.length === 0 || used.some((step) => typeof step !== "string")) return [];
    return Object.keys(expected as object).filter((key) => !used.includes(key));
  });
  return [...new Set(unused)].map((key) => `expected.${key}`);
}

function caseAssertions(shared: readonly (Assertion | AssertionSpec)[], each: CheckedCase): Assertion[] {
  const given = [...shared, ...(each.assertions ?? [])];
  // If no assertion uses `expected`, the output must equal it. Otherwise it would look like a check and be none.
  if (each.expected !== undefined && expectedPlaceholders(given).length === 0) given.push(EQUALS_EXPECTED);
  if (given.length === 0)
    reject("", "it has no assertions, so it would check nothing. Add one to the case or the suite.");
  return given.map((item) => (isAssertion(item) ? item : buildFromTemplate(item, each)));
}

/** A case's own metadata is merged over the suite's where both are objects, and otherwise takes its place. */
function withSuiteMetadata(each: CheckedCase, shared: unknown): CheckedCase {
  if (shared === undefined) return each;
  const { metadata = shared } = each;
  return { ...each, metadata: isRecord(shared) && isRecord(metadata) ? { ...shared, ...metadata } : metadata };
}

/** A case with a stored output may hold values that have no hash, such as functions. It then has no content. */
function storedContent({ input = null, metadata = null, output }: CheckedCase, ports: Ports): Content {
  try {
    return { output: hashValue(ports, [input, metadata, output]) };
  } catch {
    return {};
  }
}

const usesJudge = (assertion: Assertion): boolean =>
  "parts" in assertion ? assertion.parts.some(usesJudge) : assertion.needsJudge === true;

/** What the plan needs to know about a `run` that is a command or an endpoint. */
export interface ExternalAppInfo {
  inputs: Hashes;
  /** The environment variables that the app is sent as credentials. */
  variables: readonly string[];
  /** Adapts a case's call to the way in which this app is sent its input. */
  prepare(app: AppCall, env: AppSettings["env"]): AppCall;
  /** Throws for variants that cannot be sent as they are written. */
  checkVariants?(variants: unknown): void;
}

/** A planned case that runs the app. The process that rehearses finds the app through this. */
export interface PlannedApp {
  appFor(variant: string | undefined): AppCall;
}

export function planOutputSuite(
  given: unknown,
  ports: Ports,
  external?: ExternalAppInfo,
  playerFor?: AppPlayerFor,
): PlanOfSort["output"] {
  const suite = outputSuite(given, "");
  const { run, parse, dependsOn, timeout = 120, recordLatency = false } = suite;
  const redactor = createRedactor(ports.variables, { ...suite.redact, variables: external?.variables });
  const { name, replay, services, env } = suite;
  for (const [variable, value] of Object.entries(env ?? {})) {
    if (redactor.hiddenIn(`${variable}=${value}`).some(([type]) => SECRET_TYPES.includes(type)))
      reject(
        `env.${variable}`,
        "looks like a secret, and env is committed. Put it in .env: on replay the app gets a placeholder.",
      );
  }
  const player = run && playerFor?.({ name, replay, services, env }, redactor);
  if (replay === "app" && !player) reject("replay", 'can be "app" only where run is a function or a command, on Node.');
  const sharedInputs = {
    ...external?.inputs,
    ...dependencyInputs(dependsOn, ports),
    ...(env && { env: hashValue(ports, env) }),
  };
  const hasTrials = suite.cases.some((each) => each.output === undefined && (each.trials ?? suite.trials ?? 1) > 1);
  if (!run && (suite.variants || (suite.trials ?? 1) > 1))
    reject(suite.variants ? "variants" : "trials", "need a run, since a stored output is the same each time.");
  if (suite.passRate !== undefined && !hasTrials) reject("passRate", "needs more than one trial.");
  const gate = gateFromSetting(suite.gate, hasTrials);
  external?.checkVariants?.(suite.variants);
  const variants = new Map(
    suite.variants?.map((variant) => {
      const hash = within(`variant "${variant.name}"`, () => hashValue(ports, variant));
      return [firstRevisionId(variant.name, redactor, ports), { variant, hash }];
    }),
  );

  function planCase(each: CheckedCase): PlannedCase<Output, GatheredOutput> & Partial<PlannedApp> {
    const { id, input, metadata, output, usage } = each;
    const assertions = caseAssertions(suite.assertions ?? [], each);
    if (!suite.judge && assertions.some(usesJudge)) {
      reject("", 'it asks a judge, but the suite has none. Add judge: { provider: "openai", model: "MODEL" }.');
    }
    const tags = [...new Set([...(suite.tags ?? []), ...(each.tags ?? [])])];
    const planned = { ...caseIds(id, redactor, ports), tags, assertions };
    const source = { id, input, metadata, parse, usage };
    const trials = output === undefined ? (each.trials ?? suite.trials ?? 1) : 1;
    const tooMany = suite.k?.find((k) => k > trials);
    if (tooMany !== undefined)
      reject("", `k is ${tooMany}, and it has ${count(trials, "trial")}. k cannot be more than that.`);
    if (each.passRate !== undefined && trials === 1) reject("passRate", "needs more than one trial.");
    if (output !== undefined) {
      if ((each.trials ?? 1) > 1) reject("trials", "cannot go with a stored output, which is the same each time.");
      // The digest lets the statistical gate treat an edited output as a new recording.
      const gather = async (scope: Scope): Promise<GatheredOutput> => ({
        ...(await gatherOutput(output, source, scope)),
        digest: gate && shortValueHash(ports, output),
      });
      return { ...planned, gather, content: () => storedContent(each, ports) };
    }
    if (!run) reject("", "it has no output, and the suite has no run. Give one or the other.");
    if (usage) reject("", "usage goes with a stored output. In run(), call report(usage).");
    const inputs = {
      input: within("input", () => hashValue(ports, input)),
      ...(metadata !== undefined && { metadata: within("metadata", () => hashValue(ports, metadata)) }),
      ...sharedInputs,
    };
    const app = { ...source, run, player, inputs, recordLatency, unpinned: dependsOn === undefined };
    const appFor = (variantName: string | undefined): AppCall => {
      const { variant, hash } = variants.get(variantName as string) ?? {};
      const call = { ...app, variant, inputs: hash === undefined ? inputs : { ...inputs, variant: hash } };
      return external ? external.prepare(call, env) : call;
    };
    return {
      ...planned,
      // A case with no input is known to the app only by its id, so a new id makes it another case.
      content: input === undefined ? undefined : () => inputs,
      variants: suite.variants && [...variants.keys()],
      trials,
      passRate: each.passRate ?? suite.passRate,
      gather: (scope, named) => playOutput(appFor(scope.trialKey?.variant), scope, named),
      appFor,
    };
  }

  const cases = suite.cases.map((each) =>
    within(`case "${each.id}"`, () => planCase(withSuiteMetadata(each, suite.metadata))),
  );
  // Where the app is watched, each recording says whether the note applies to it.
  const isUnpinned = !player && dependsOn === undefined && suite.cases.some(({ output }) => output === undefined);
  const notes = isUnpinned ? [UNPINNED_NOTE] : [];
  const unused = unusedFields(suite);
  if (unused.length > 0) notes.push(redactor.text(`no assertion uses ${listSome(unused)}`));
  return completePlan(suite, ports, {
    sort: "output",
    gate,
    k: suite.k,
    cases,
    notes,
    redactor,
    timeout,
    hasOwnRedaction: Boolean(external?.variables.length),
  });
}
