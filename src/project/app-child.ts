// The work of the process in which `record` replays an app. See suites/app/replay-elsewhere.ts for its other end.

import { errorMessage } from "../core/basics/errors.js";
import { unevaluable } from "../core/verdict.js";
import type { Answerer } from "../formats/model-apis/http.js";
import { replayedChance } from "../host/app/chance.js";
import { clonedFiles } from "../host/app/files.js";
import { moveOwnServers } from "../host/app/network/own-servers.js";
import { hostAndPort, portOf } from "../host/app/network/refusal.js";
import { type Effect, setAmbient } from "../host/app/surroundings.js";
import { nodePorts } from "../host/node-ports.js";
import { describeEffect, isIgnored, isRepeated } from "../suites/app/effects.js";
import { ignoredReply, isTraceUpload } from "../suites/app/exchanges/asked.js";
import { projectApps } from "../suites/app/project-apps.js";
import type { ChildSetup, FromChild, ToChild } from "../suites/app/replay-elsewhere.js";
import { type Replayed, replayHere, staleFor } from "../suites/app/replay-run.js";
import type { Exchange } from "../suites/app/tape.js";
import { isSecret } from "../suites/app/variables.js";
import type { PlannedApp } from "../suites/output/plan.js";
import { loadFile } from "./load.js";

/** Gives the function that hears the parent's messages. */
export function serveReplays({ root, file, settings }: ChildSetup, send: (message: FromChild) => void) {
  const ports = nodePorts(root);
  let refused: Effect | undefined;
  function allows(effect: Effect): boolean {
    if (isRepeated(effect, settings)) return true;
    if (!isIgnored(effect, settings)) refused ??= effect;
    return false;
  }
  /** Answers a request that belongs to no case, such as one from a timer that an import started. */
  const answer: Answerer = async (request) => {
    if (isTraceUpload(request)) return ignoredReply();
    const effect: Effect = { sort: "socket", what: hostAndPort(request.url.hostname, portOf(request.url)) };
    allows(effect);
    throw new Error(`replaygate: ${describeEffect(effect)} outside any case`);
  };
  const notify = (): void => {};
  const apps = projectApps(
    { root, ports, notify, isClone: true },
    { allows, answer, chance: replayedChance(), files: clonedFiles(root) },
  );
  // Code that has lost its surroundings, as in a queue of its own, must not reach the network either.
  setAmbient({ allows: (effect) => effect.sort !== "socket" || allows(effect) });
  moveOwnServers();
  const loading = loadFile(file, { root, path: ".", ports, tools: { install: false, notify }, apps }).then((loaded) => {
    const plan = loaded.find((each) => each.plan.name === settings.name)?.plan;
    return { plan, cases: new Map(plan?.cases.map((planned) => [planned.id, planned as Partial<PlannedApp>])) };
  });
  loading.catch(() => {});
  const lookUps: ((found: Exchange | undefined) => void)[] = [];

  async function replay({
    id,
    order,
    trialKey,
    case: caseId = "",
  }: Extract<ToChild, { id: number }>): Promise<Replayed> {
    const { plan, cases } = await loading;
    const app = cases.get(caseId)?.appFor?.(trialKey?.variant);
    if (!plan || !app) return staleFor("the suite has no such case where its variables are not set");
    const scope = { ports, redactor: plan.redactor, timeout: plan.timeout, trialKey, case: caseId };
    const find = (key: string): Promise<Exchange | undefined> =>
      new Promise((found) => send({ id, key, lookUp: lookUps.push(found) - 1 }));
    return replayHere(apps)(app, scope, order, find);
  }

  return async (message: ToChild): Promise<void> => {
    if ("lookUp" in message) return lookUps[message.lookUp]?.(message.found);
    const replayed = await replay(message).catch((error): Replayed => {
      const why = `the suite did not load: ${errorMessage(error)}`;
      return { ...unevaluable("threw", why), why };
    });
    const outsideCase = refused && { ...staleFor(`${describeEffect(refused)} outside any case`), effect: refused };
    const secrets = ports.variables().filter(([name, value]) => process.env[name] === value && isSecret(name, value));
    send({ id: message.id, replayed: outsideCase ?? replayed, secrets });
  };
}
