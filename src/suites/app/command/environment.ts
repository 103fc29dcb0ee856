// The environment of a command on replay. It has no real key, and nothing from a `.env` that a fresh clone lacks.
//
// A command may load `.env` by itself, and the usual loaders leave a variable alone once it is set. So each name in
// such a file is set, to a placeholder or to nothing. The recording keeps those stand-ins, so that CI has the same.
import { join } from "node:path";
import { ownValue } from "../../../core/basics/json.js";
import { lackingInClone } from "../../../host/app/cloned-files.js";
import { dotenvOf, otherDotenvsOf, withoutLoaded } from "../../../host/dotenv.js";
import { isSecret, PLACEHOLDER } from "../variables.js";
import { type Environment, isBaseUrl } from "./base-urls.js";

type Values = Record<string, string>;

/** A shorter value, such as the key `ollama`, is no secret and may be a word of a prompt. */
const SHORTEST_SECRET = 8;

export const setIn = (env: Environment): [string, string][] =>
  Object.entries(env).filter((entry): entry is [string, string] => Boolean(entry[1]));

const isPrivate = (name: string, value: string): boolean => isBaseUrl(name) || isSecret(name, value);

export function standInFor(name: string, value: string): string {
  const label = `${PLACEHOLDER}-${name.toLowerCase().replace(/[^a-z\d]/g, "-")}`;
  return isBaseUrl(name) ? `http://${label}.invalid` : isSecret(name, value) ? label : "";
}

/** Where a command on this machine can find its variables. */
export interface Sources {
  shell: Environment;
  /** These come from a `.env` that git has. */
  committed: Values;
  /** These come from the other `.env` files. */
  local: Values;
}

export function sourcesOf(root: string): Sources {
  const [dotenv, others] = [Object.fromEntries(dotenvOf(root)), Object.fromEntries(otherDotenvsOf(root))];
  const isCommitted = Object.keys(dotenv).length > 0 && lackingInClone(root)(join(root, ".env")) === undefined;
  const local = isCommitted ? others : { ...others, ...dotenv };
  return { shell: withoutLoaded(root), committed: isCommitted ? dotenv : {}, local };
}

/** Lists the real secrets, which no request on replay may carry. */
export const secretsIn = ({ shell, local }: Sources, env: Values): [string, string][] =>
  [...setIn(shell), ...setIn(local)].filter(
    ([name, value]) => value.length >= SHORTEST_SECRET && isSecret(name, value) && ownValue(env, name) !== value,
  );

/** Gives the stand-ins to store. Of the shell's secrets they name only API keys, and those that a request carried. */
export function standInsFor(live: Environment, { local }: Sources, env: Values, sent: ReadonlySet<string>): Values {
  const isWanted = ([name, value]: [string, string]): boolean =>
    isBaseUrl(name) || (isSecret(name, value) && (sent.has(name) || name.endsWith("_API_KEY")));
  const inFiles = Object.entries(local).map(([name, value]): [string, string] => [name, live[name] ?? value]);
  const named = [...inFiles, ...setIn(live).filter(isWanted)].filter(([name]) => !Object.hasOwn(env, name));
  return Object.fromEntries(named.map(([name, value]) => [name, standInFor(name, value)]));
}

export function replayEnvironment({ shell, committed, local }: Sources, stored: Values, env: Values): Environment {
  const open = setIn({ ...committed, ...shell }).filter(([name, value]) => !isPrivate(name, value));
  // A base URL that the recording lacks is redirected as if it were not set.
  const blocked = Object.entries(local).map(([name, value]) => [name, isBaseUrl(name) ? "" : standInFor(name, value)]);
  const standIns: Values = { ...Object.fromEntries(blocked), ...stored };
  // CI may set in its shell what a `.env` sets here, so an empty stand-in gives way.
  return { ...standIns, ...Object.fromEntries([...open, ...setIn(standIns)]), ...env };
}

const inBothCases = (values: Values): Values =>
  Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => [
      [name, value],
      [name.toLowerCase(), value],
    ]),
  );

/** Makes the loopback server the command's proxy. Most clients heed that, so a request past a base URL is seen too. */
export const closedNetwork = (origin: string): Values => ({
  ...inBothCases({ HTTP_PROXY: origin, HTTPS_PROXY: origin, ALL_PROXY: origin, NO_PROXY: "" }),
  NODE_USE_ENV_PROXY: "1",
});

/** A proxy of the user's could not reach the loopback server. */
export function pastProxy(live: Environment): Values {
  const hosts = live.no_proxy || live.NO_PROXY;
  return inBothCases({ NO_PROXY: hosts === "*" ? hosts : [hosts, "127.0.0.1"].filter(Boolean).join() });
}
