// Who may ask: the address, the token, and the Host and Origin headers.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { isIP } from "node:net";
import { reject } from "../../core/basics/validate.js";
import { refuse } from "../refusal.js";
import { TOKEN_VARIABLE } from "../settings.js";

export interface Access {
  /** The address to listen on. */
  host: string;
  token: string | undefined;
  /** Further names by which clients reach the server, and the web pages that may call it. */
  hosts: readonly string[];
  origins: readonly string[];
}

const SHORTEST_TOKEN = 16;

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined);

/** Without the port, and an IPv6 address without its brackets. */
function nameIn(host: string): string | undefined {
  if (isIP(host) === 6) return nameIn(`[${host}]`);
  return /^[\w.:[\]-]+$/.test(host) ? urlOf(`http://${host}`)?.hostname.replace(/^\[|\]$/g, "") : undefined;
}

const isLoopback = (name: string): boolean =>
  name === "localhost" || name === "::1" || (isIP(name) === 4 && name.startsWith("127."));

const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

function originOf(given: string): string {
  const url = urlOf(given);
  return url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`
    ? url.origin
    : reject("--allow-origin", `"${given}" must be an origin, such as https://app.example.com.`);
}

export function createGuard(access: Access) {
  const { token } = access;
  const named = (flag: string, given: string): string =>
    nameIn(given) ?? reject(flag, `"${given}" must be a host's name or address.`);
  const own = named("--host", access.host);
  const hosts = [own, ...access.hosts.map((each) => named("--allow-host", each))];
  const origins = access.origins.map(originOf);
  if (token !== undefined && (token.length < SHORTEST_TOKEN || !/^[!-~]+$/.test(token)))
    reject(TOKEN_VARIABLE, `must have ${SHORTEST_TOKEN} or more ASCII characters, and no space.`);
  const sites = origins.map((origin) => named("--allow-origin", new URL(origin).host));
  const exposed = [...hosts, ...sites].find((name) => !isLoopback(name));
  if (exposed !== undefined && token === undefined)
    reject(
      "",
      `${exposed} is not this machine's loopback, so a token is needed. Set ${TOKEN_VARIABLE} to a random one.`,
    );

  return {
    /** Gives the origin where it is another site's, which the browser must then be told is allowed. */
    checkPlace({ host = "", origin }: IncomingHttpHeaders): string | undefined {
      const name = nameIn(host) ?? "";
      // A name that somebody else controls can be pointed at this machine. An address cannot.
      if (!isLoopback(name) && !hosts.includes(name) && (isLoopback(own) || !isIP(name)))
        refuse("forbidden", "this server is not known by that Host. The operator can add it: --allow-host", "Host");
      if (origin === undefined || urlOf(origin)?.host === host.toLowerCase()) return undefined;
      const message = "pages of that Origin may not call this server. The operator can add it: --allow-origin";
      return origins.includes(origin) ? origin : refuse("forbidden", message, "Origin");
    },
    checkToken({ authorization = "" }: IncomingHttpHeaders): void {
      const [, given = ""] = /^Bearer +(\S+)$/i.exec(authorization) ?? [];
      if (token !== undefined && !timingSafeEqual(digest(given), digest(token)))
        refuse("unauthorized", "send the server's token, as in Authorization: Bearer TOKEN", "Authorization");
    },
  };
}
