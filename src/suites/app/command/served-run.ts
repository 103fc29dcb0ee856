// Runs a command once, with its SDKs pointed at a loopback server whose requests go to a tape.
import type { Json } from "../../../core/basics/json.js";
import type { ModelUsage } from "../../../core/cost/usage.js";
import type { Answerer, HttpRequest } from "../../../formats/model-apis/http.js";
import { awsAuthorization, awsSignerOf } from "../../../host/app/network/aws-signature.js";
import { startLoopback } from "../../../host/app/network/loopback.js";
import type { CommandContext } from "../../output/command-app.js";
import { runCase } from "../../output/conversation/run-turns.js";
import type { App, RunScope } from "../../output/run-app.js";
import { type Environment, hasForeignKey, redirectedIn, upstreamUrl } from "./base-urls.js";

export interface Serving {
  env: Environment;
  answer: Answerer;
  /** Gives the variables that say which proxy the command uses. */
  proxy(origin: string): Environment;
  /** Requests may be sent on to the model. */
  isLive?: true;
  reports?: ModelUsage[];
}

export interface ServedRun {
  ran: PromiseSettledResult<Json>;
  /** The addresses that the command asked its proxy for. */
  strays: string[];
  /** Says why a request could not be passed on. */
  problem: string | undefined;
}

export async function runServed(
  app: App,
  scope: RunScope,
  { env, answer, proxy, isLive, reports }: Serving,
): Promise<ServedRun> {
  const strays: string[] = [];
  let problem: string | undefined;

  function locate(name: string, path: string, headers: HttpRequest["headers"]): URL | undefined {
    if (isLive && hasForeignKey(name, headers, env)) {
      problem ??= `the command's key does not look like the provider's, and ${name} is not set. Set it to where the request should go`;
      return undefined;
    }
    const url = upstreamUrl(name, path, { ...env, AWS_REGION: awsSignerOf(headers)?.region ?? env.AWS_REGION });
    if (url === undefined)
      problem ??= env[name]
        ? `${name} is not an HTTP URL`
        : `the command sent a request to ${name}, which is not set. Set it to where that request should go`;
    return url;
  }

  function sign(request: HttpRequest): HttpRequest["headers"] {
    const signer = awsSignerOf(request.headers);
    if (signer === undefined) return request.headers;
    if (signer.keyId === env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY)
      return { ...request.headers, authorization: awsAuthorization(request, signer, env.AWS_SECRET_ACCESS_KEY) };
    problem ??=
      "a request to AWS must be signed again on its way, with the command's own key. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, as from: aws configure export-credentials --format env";
    throw new Error(problem);
  }

  const server = await startLoopback({ answer, locate, sign, onStray: (address) => strays.push(address) });
  const baseUrls = Object.fromEntries(redirectedIn(env).map((name) => [name, server.baseUrl(name)]));
  const environment = { ...env, ...proxy(server.origin), ...baseUrls };
  const run: App["run"] = (input, context) => app.run(input, { ...context, environment } as CommandContext);
  const [ran] = await Promise.allSettled([runCase({ ...app, run }, scope, { reports })]);
  await server.close();
  return { ran, strays, problem };
}
