// Requests to an MLflow tracking server: https://mlflow.org/docs/latest/api_reference/rest-api.html

import { CallError, InputError } from "../../core/basics/errors.js";
import { isRecord, parseJson } from "../../core/basics/json.js";
import type { Variables } from "../../core/ports.js";
import { variable } from "../../core/redaction/credentials.js";
import { networkProblem, withoutEndpoint } from "../../judges/http.js";

export type Mlflow = ReturnType<typeof mlflowAt>;

const SECONDS = 60;
const CREDENTIALS = "MLFLOW_TRACKING_TOKEN, or MLFLOW_TRACKING_USERNAME and MLFLOW_TRACKING_PASSWORD";

/** No complaint quotes the address, which may hold a password. */
function serverAt(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new InputError("--mlflow must be an http or https URL, as in --mlflow http://127.0.0.1:5000.");
  if (url.username || url.password || url.search)
    throw new InputError(`--mlflow takes a URL with no user, password or query. Set ${CREDENTIALS}.`);
  return url;
}

/** A user and password come first, as in MLflow's own client. */
function authorization(variables: Variables): Record<string, string> {
  const [user, password, token] = ["USERNAME", "PASSWORD", "TOKEN"].map((name) =>
    variable(variables, `MLFLOW_TRACKING_${name}`),
  );
  if (user && password) return { authorization: `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}` };
  if (!token) return {};
  // The error of fetch would quote it.
  if (/[^ -~]/.test(token.trim()))
    throw new InputError("MLFLOW_TRACKING_TOKEN holds a line break or another character that no header can.");
  return { authorization: `Bearer ${token.trim()}` };
}

function adviceOn(status: number): string {
  if (status >= 300 && status < 400) return "Redirects are not followed, so give the final address";
  if (status === 401 || status === 403) return `Check ${CREDENTIALS}`;
  return status < 500 ? "Check that the address is that of a tracking server" : "Try again";
}

export function mlflowAt(address: string, variables: Variables) {
  const server = serverAt(address);
  const headers = { "content-type": "application/json", ...authorization(variables) };

  /** Posts a body, or else gets. A get gives `undefined` where the server says that there is no such thing. */
  async function send(route: string, query: Record<string, string>, body?: object): Promise<unknown> {
    const url = new URL(server);
    url.pathname = `${server.pathname.replace(/\/+$/, "")}/api/2.0/mlflow/${route}`;
    url.search = String(new URLSearchParams(query));
    const signal = AbortSignal.timeout(SECONDS * 1000);
    const sent = body && { method: "POST", body: JSON.stringify(body) };
    // A redirect would hand the credentials to another host.
    const { status, reply } = await fetch(url, { ...sent, headers, redirect: "manual", signal })
      .then(async (response) => ({ status: response.status, reply: parseJson(await response.text())?.value }))
      .catch((error) => {
        const why = signal.aborted ? `no answer in ${SECONDS} s` : withoutEndpoint(networkProblem(error), server, []);
        throw new CallError(`cannot reach the server (${why})`);
      });
    if (status === 200 && isRecord(reply) && reply.error_code === undefined) return reply;
    // Only the code is shown, since a server's message may echo the request.
    const code = isRecord(reply) && /^[A-Z]+(?:_[A-Z]+){1,5}$/.exec(String(reply.error_code))?.[0];
    if (!body && code === "RESOURCE_DOES_NOT_EXIST") return undefined;
    const answer = status === 200 && !code ? "no JSON object" : `HTTP ${status}${code ? ` ${code}` : ""}`;
    throw new CallError(`${route} gave ${answer}. ${adviceOn(status)}`);
  }

  return { get: send, post: (route: string, body: object) => send(route, {}, body) };
}
