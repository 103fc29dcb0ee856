// Records and replays an app that is a command, under `replay: "app"`. Each run is a new process, so it is rehearsed
// and replayed from here. Nothing can close its network, but on replay it has no real key, and its proxy is ours.
import { CallError } from "../../../core/basics/errors.js";
import { canonical } from "../../../core/basics/json.js";
import { once } from "../../../core/basics/memo.js";
import { listSome } from "../../../core/basics/text.js";
import { describeError } from "../../../core/redaction/describe-error.js";
import { isUnevaluable, unevaluable } from "../../../core/verdict.js";
import type { Answerer, HttpRequest } from "../../../formats/model-apis/http.js";
import { awsSignerOf } from "../../../host/app/network/aws-signature.js";
import { environmentOf } from "../../../host/processes/user-command.js";
import { withTurnHook } from "../../output/conversation/run-turns.js";
import type { App, RunScope } from "../../output/run-app.js";
import type { AppPlayer, AppSettings, Replayable } from "../app-player.js";
import { isIgnored } from "../effects.js";
import { createRecorder } from "../recorder.js";
import { activityOf, type Replayed, replayOutcome, staleFor } from "../replay-run.js";
import { createReplayer } from "../replayer.js";
import { isSecret } from "../variables.js";
import {
  closedNetwork,
  pastProxy,
  replayEnvironment,
  secretsIn,
  setIn,
  sourcesOf,
  standInsFor,
} from "./environment.js";
import { runServed } from "./served-run.js";

const USE_VARIABLE = "Let the SDK take its base URL from its variable, such as OPENAI_BASE_URL";
const NO_REQUEST = `no request to a model came through replaygate, so there is nothing to replay. ${USE_VARIABLE}, and do not override that from .env. Or remove replay: "app"`;

/** Names the variables whose values a request carries. */
function carriedBy({ url, headers, body }: HttpRequest, variables: readonly [string, string][]): string[] {
  const text = `${url} ${Object.values(headers)} ${Buffer.from(body)}`;
  return variables.filter(([, value]) => text.includes(value)).map(([name]) => name);
}

export function commandPlayer(root: string, settings: AppSettings): AppPlayer {
  const { env = {}, services = {} } = settings;
  const sources = once(() => sourcesOf(root));

  async function replay(app: App, scope: RunScope, { exchanges, standIns = {} }: Replayable): Promise<Replayed> {
    const credentials = () => setIn(standIns).filter(([name, value]) => isSecret(name, value));
    const noOthers = { find: () => undefined, answered: new Set<string>() };
    const replayer = createReplayer({ ...scope, services, credentials }, exchanges, noOthers);
    const secrets = secretsIn(sources(), env);
    let found: string | undefined;
    const answer: Answerer = (request, forward) => {
      found ??= carriedBy(request, secrets)[0];
      return replayer.answer(request, forward);
    };
    const serving = { env: replayEnvironment(sources(), standIns, env), answer, proxy: closedNetwork };
    const { ran, strays, problem } = await runServed(withTurnHook(app, replayer.startTurn), scope, serving);
    const tape = replayer.finish();
    const stray = strays.find((what) => !isIgnored({ sort: "socket", what }, settings));
    const why =
      (found && `the command found the real ${found} by itself. Do not let .env override the environment`) ??
      (stray && `the command called ${stray} directly. ${USE_VARIABLE}, or list the host under services as "ignore"`) ??
      problem;
    return why ? staleFor(describeError(why, scope.ports, scope.redactor)) : replayOutcome(ran, tape, scope);
  }

  /** Names the likely cause of a failed rehearsal. */
  function blankIn(standIns: Record<string, string>): string {
    const names = Object.keys(standIns).filter((name) => standIns[name] === "");
    return names.length === 0
      ? ""
      : `. CI will not have ${listSome(names)} from .env. Put what it needs under the suite's env`;
  }

  return {
    async perform(app, scope, { admitRequest, isStored, reports }) {
      const live = { ...environmentOf(scope.ports.variables()), ...env };
      const secrets = setIn(live).filter(([name, value]) => !Object.hasOwn(env, name) && isSecret(name, value));
      const recorder = createRecorder({ ...scope, services, credentials: () => secrets }, admitRequest);
      const sent = new Set<string>();
      const forAws: Record<string, string> = {};
      const answer: Answerer = (request, forward) => {
        for (const name of carriedBy(request, secrets)) sent.add(name);
        const region =
          awsSignerOf(request.headers)?.region ?? (sent.has("AWS_BEARER_TOKEN_BEDROCK") && live.AWS_REGION);
        // The region may have come from the user's home folder, and a signature does not show its secret.
        if (region) Object.assign(forAws, { AWS_REGION: region, AWS_DEFAULT_REGION: region });
        if (sent.has("AWS_ACCESS_KEY_ID")) sent.add("AWS_SECRET_ACCESS_KEY");
        return recorder.answer(request, forward);
      };
      const { ran, problem } = await runServed(withTurnHook(app, recorder.startTurn), scope, {
        env: live,
        answer,
        proxy: () => pastProxy(live),
        isLive: true,
        reports,
      });
      const tape = recorder.finish();
      if (problem) throw new CallError(problem);
      // A request that failed says more than the command's stack trace, unless the time limit ended both.
      if (ran.status === "rejected")
        throw tape.failure && ran.reason?.verdictCause !== "timeout" ? new CallError(tape.failure) : ran.reason;
      if (tape.failure) throw new CallError(tape.failure);
      const result = { output: ran.value, activity: activityOf(tape) };
      if (!isStored) return result;

      const fail = (why: string): never => {
        throw new CallError(`the case cannot be replayed: ${why}`);
      };
      const [host] = tape.unlisted;
      if (host !== undefined)
        fail(`the app made a request to ${host} that is not to a model. Add services: { "${host}": "record" }`);
      if (tape.obstacle) fail(tape.obstacle);
      if (tape.requests === 0) fail(NO_REQUEST);
      const standIns = { ...standInsFor(live, sources(), env, sent), ...forAws };
      const kept = { exchanges: tape.exchanges, standIns };
      const rehearsed = await replay(app, scope, kept);
      if (isUnevaluable(rehearsed)) fail(`in a rehearsal, ${rehearsed.why}${blankIn(standIns)}`);
      else if (canonical(rehearsed.output) !== canonical(ran.value))
        fail(`in a rehearsal, the same responses gave another output${blankIn(standIns)}`);
      return { ...result, app: kept };
    },
    async recheck(app, kept, scope) {
      if (!kept || "trace" in kept)
        return unevaluable("stale", 'recording is stale (it has no requests, and replay is "app")');
      const replayed = await replay(app, scope, kept);
      return isUnevaluable(replayed) ? unevaluable(replayed.cause, replayed.message) : replayed;
    },
    outdated: () => undefined,
  };
}
