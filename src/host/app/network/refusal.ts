import { current, outside } from "../surroundings.js";

export const hostAndPort = (host: string, port: unknown): string =>
  host.includes(":") && !host.startsWith("[") ? `[${host}]:${port}` : `${host}:${port}`;

export const portOf = (url: URL): number => Number(url.port || (url.protocol === "https:" ? 443 : 80));

/** Asks the surroundings whether the app may reach this address. If not, it gives the error that the app gets. */
export function refusalOf(what: string, code = "ECONNREFUSED"): Error | undefined {
  const { allows } = current();
  if (allows === undefined || outside(() => allows({ sort: "socket", what }))) return undefined;
  return Object.assign(new Error(`${code} ${what}: replaygate closes the network while it replays the app`), { code });
}
