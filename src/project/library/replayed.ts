// Does the work of `replayed`, which records and replays a test's call to the app. The call is the one case of an output
// suite, so it is stored, redacted and limited like any other.

import { inspect } from "node:util";
import type { Assertion } from "../../assertions/output/output.js";
import { builtInClass } from "../../core/basics/json.js";
import { anything, callable, flag, optional, reject, shape, text } from "../../core/basics/validate.js";
import type { Ports } from "../../core/ports.js";
import { pass } from "../../core/verdict.js";
import { readStreams } from "../../formats/responses/read-stream.js";
import { storableOutput } from "../../formats/responses/transport.js";
import { redactedParts } from "../../suites/app/exchanges/stored-response.js";
import { programPlayer } from "../../suites/app/program-player.js";
import { planOutputSuite } from "../../suites/output/plan.js";
import type { RunContext } from "../../suites/output/run-app.js";
import { LIMIT_RULES } from "../budget.js";
import { HOW_TO_RECORD, isRecordingTests, requirePasses } from "./assert-output.js";
import type { Replayed, ReplayedOptions } from "./library.js";
import { reportOn } from "./run-suite.js";

const SUITE = "replayed()";

/** The suite's own validators check the members that are passed on to it. */
const replayedOptions = shape({
  rehearse: optional(flag),
  ...LIMIT_RULES,
  ...{ assertions: anything, judge: anything, services: anything, env: anything },
  ...{ redact: anything, prices: anything, timeout: anything },
});

/** It has a verdict only where the app has run to its end, on the recorded requests. */
const RAN: Assertion = { id: "replayed", kind: "rule", params: {}, check: pass };

/** The names that this process has recorded. It also stands for the app, as the calls may share any module. */
const recorded = new Set<string>();

/** A value that is not data is stored as the redacted parts in it, since a replay must not give a test one. */
function storable(value: unknown): unknown {
  try {
    return storableOutput(value ?? null);
  } catch {
    return redactedParts(inspect(value, { depth: 12, maxArrayLength: null, maxStringLength: null }));
  }
}

interface Outcome {
  /** What the call returned, with its streams read to their end. */
  read: unknown;
  forTest: unknown;
}

/** A stream can be read only once, so the test gets what it held. A `Response` can be copied, and the test gets that. */
async function outcomeOf(call: (context: RunContext) => unknown, context: RunContext): Promise<Outcome> {
  const returned = await call(context);
  const copy =
    builtInClass(returned) === "Response" && (returned as Response).body?.locked === false
      ? (returned as Response).clone()
      : undefined;
  const read = await readStreams(returned, context.signal);
  return { read, forTest: copy ?? read };
}

export async function replayedIn<T>(
  { root, ports }: { root: string; ports: Ports },
  name: string,
  call: (context: RunContext) => T | PromiseLike<T>,
  options: ReplayedOptions,
): Promise<Replayed<T>> {
  text(name, "replayed: name");
  callable()(call, "replayed: the call");
  const { rehearse = true, maxCost, maxCalls, ...keys } = replayedOptions(options, "replayed: options");
  const isLive = isRecordingTests(ports);
  const outcomes: Promise<Outcome>[] = [];
  function run(_input: unknown, context: RunContext): Promise<unknown> {
    const outcome = outcomeOf(call, context);
    outcomes.push(outcome);
    return outcome.then(({ read }) => storable(read));
  }
  const suite = { ...keys, name: SUITE, run, replay: "app", cases: [{ id: name, input: name, assertions: [RAN] }] };
  const toSkipRehearsal = rehearse ? "pass { rehearse: false }" : undefined;
  const player = programPlayer({ root, ports, isLive, owner: recorded, toSkipRehearsal });
  const plan = { ...planOutputSuite(suite, ports, undefined, player), howToRecord: HOW_TO_RECORD };
  const id = plan.cases[0]?.id as string;
  if (isLive && recorded.has(name))
    reject("replayed: name", `"${id}" is also that of another call. Give each its own.`);
  if (isLive) recorded.add(name);

  const { results } = await reportOn([plan], ports, { mode: isLive ? "record" : "replay", maxCost, maxCalls });
  const trouble = results.find(({ assertion, status }) => assertion === RAN.id && status !== "pass");
  if (trouble) {
    recorded.delete(name);
    // The test gets the app's own error, with its stack, where no missing answer has caused it.
    if (trouble.cause === "threw") await outcomes[0];
    throw Object.assign(new Error(`replayed("${id}"): ${trouble.message}`), { results });
  }
  requirePasses(results);
  // The first outcome is that of the live run, where a rehearsal has followed it.
  return (await outcomes[0])?.forTest as Replayed<T>;
}
