// Turns an output suite into a plan. This file imports nothing from Node.

import { usesExpected } from "../../assertions/expected.js";
import { path } from "../../assertions/json-path.js";
import { isAssertion } from "../../assertions/output/combine.js";
import type { Assertion, Output } from "../../assertions/output/output.js";
import type { Scope } from "../../core/assertion.js";
import { within } from "../../core/basics/errors.js";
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
import { assertionsFor, expectedPlaceholders } from "./case-assertions.js";
import { asOneCase, conversationAssertions, turnsOf } from "./conversation/plan-turns.js";
import { gatherOutput } from "./parse-output.js";
import { type CheckedCase, outputSuite } from "./spec.js";

/** Lists the fields of `expected` that no assertion uses, in the cases whose assertions use other fields of it. */
function unusedFields({ assertions: shared = [], cases }: Checked<typeof outputSuite>): string[] {
  const unused = cases.flatMap(({ expected, assertions = [] }) => {
    const given = [...shared, ...assertions];
    if (!isRecord(expected) || given.filter(isAssertion).some(usesExpected)) return [];
    const used = expectedPlaceholders(given).map((name) => path(name, "").steps[1]);
    if (used.length === 0 || used.some((step) => typeof step !== "string")) return [];
    return Object.keys(expected).filter((key) => !used.includes(key));
  });
  return [...new Set(unused)].map((key) => `expected.${key}`);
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

const callsApp = ({ output, turns }: CheckedCase): boolean => (turns?.[0] ?? { output }).output === undefined;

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
  /** Throws where the app would not be told of the earlier turns of a conversation. */
  checkConversation?(): void;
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
  const hasTrials = suite.cases.some((each) => callsApp(each) && (each.trials ?? suite.trials ?? 1) > 1);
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

  function planCase(given: CheckedCase): PlannedCase<Output, GatheredOutput> & Partial<PlannedApp> {
    const each = asOneCase(given);
    const { id, input, metadata, expected, output, usage } = each;
    const { assertions: shared = [] } = suite;
    const userTurns = turnsOf(each, shared);
    const assertions = userTurns
      ? conversationAssertions(shared, each, userTurns)
      : assertionsFor([...shared, ...(each.assertions ?? [])], each);
    if (assertions.length === 0)
      reject("", "it has no assertions, so it would check nothing. Add one to the case or the suite.");
    if (!suite.judge && assertions.some(usesJudge)) {
      reject("", 'it asks a judge, but the suite has none. Add judge: { provider: "openai", model: "MODEL" }.');
    }
    const tags = [...new Set([...(suite.tags ?? []), ...(each.tags ?? [])])];
    const planned = { ...caseIds(id, redactor, ports), tags, assertions };
    const source = { id, input, metadata, expected, parse, usage, userTurns };
    const trials = output === undefined ? (each.trials ?? suite.trials ?? 1) : 1;
    const tooMany = suite.k?.find((k) => k > trials);
    if (tooMany !== undefined)
      reject("", `k is ${tooMany}, and it has ${count(trials, "trial")}. k cannot be more than that.`);
    if (each.passRate !== undefined && trials === 1) reject("passRate", "needs more than one trial.");
    if (output !== undefined) {
      if ((each.trials ?? 1) > 1) reject("trials", "cannot go with a stored output, which is the same each time.");
      // The digest lets the statistical gate treat an edited output as a new recording.
      const gather = async (scope: Scope): Promise<GatheredOutput> => ({
        ...(await gatherOutput(output, { ...source, byTurn: userTurns }, scope)),
        digest: gate && shortValueHash(ports, output),
      });
      return { ...planned, gather, content: () => storedContent(each, ports) };
    }
    if (!run) reject("", "it has no output, and the suite has no run. Give one or the other.");
    if (userTurns) external?.checkConversation?.();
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
  const isUnpinned = !player && dependsOn === undefined && suite.cases.some(callsApp);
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
