// Addresses and keys, from the environment.
import { type Outside, stop } from "./provider.js";

export interface Endpoint {
  url: URL;
  headers: Record<string, string>;
}

export const GITHUB_RETIRED = "GitHub Models was retired on 2026-07-30";
const GITHUB_MODELS = ["models.github.ai", "models.inference.ai.azure.com"];

export function isLoopback({ hostname }: URL): boolean {
  return hostname === "localhost" || hostname === "[::1]" || /^127\.\d+\.\d+\.\d+$/.test(hostname);
}

/** `base` comes from the variable `name`. `route` gets its path, with no slash at the end. */
export function urlFrom(name: string, base: string, route: (path: string) => string): URL {
  const url = URL.canParse(base) ? new URL(base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw stop(`${name} must be an http or https URL with no user or password in it`);
  if (GITHUB_MODELS.includes(url.hostname)) throw stop(`${GITHUB_RETIRED}. Point ${name} at another service`);
  url.pathname = route(url.pathname.replace(/\/+$/, ""));
  return url;
}

/** Variables that may hold the credential, each with its header. */
type Credentials = Readonly<Record<string, string>>;

/** The first credential that is set, and no other. */
export function credentialOf(outside: Outside, credentials: Credentials): Endpoint["headers"] {
  for (const [name, header] of Object.entries(credentials)) {
    const value = outside.variable(name)?.trim();
    if (!value) continue;
    // The error of fetch would quote it.
    if (/[^ -~]/.test(value)) throw stop(`${name} holds a line break or another character that no header can`);
    return { [header]: header === "authorization" ? `Bearer ${value}` : value };
  }
  return {};
}

/** Only a loopback server is called without a credential. */
export function keyedEndpoint(outside: Outside, url: URL, credentials: Credentials): Endpoint {
  const headers = credentialOf(outside, credentials);
  if (Object.keys(headers).length > 0 || isLoopback(url)) return { url, headers };
  const names = Object.keys(credentials);
  const unset = names.length === 1 ? `${names[0]} is not set` : `none of ${names.join(", ")} is set`;
  throw stop(`${unset}. Give a key in the environment or in .env; only a server on loopback needs none`);
}
