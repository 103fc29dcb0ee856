// The environment that an app gets. Live, it has the real one, `.env` and the suite's `env`. On replay it has what CI
// will have: no `.env`, and a placeholder for each key that it read.
//
// An app may read variables while it is imported, before the suite's own keys are known. So `record` stores the names
// of the placeholders, and those values of `env`, in a file that is read before any suite is imported.
import { isRecord, ownValue } from "../../core/basics/json.js";
import type { Ports } from "../../core/ports.js";
import { credentialValues } from "../../core/redaction/credentials.js";
import { conflictSides, formatStored, parseStored, safeFileName } from "../../core/store/stored-json.js";
import { PLACEHOLDER } from "../../host/dotenv.js";

type Values = Record<string, string>;

export interface StoredVariables {
  placeholders: Values;
  env: Values;
}

const FOLDER = "apps/variables";

export { PLACEHOLDER };

export const SECRET_NAME = /(?:KEY|KEY_ID|TOKEN|SECRET|PASSWORD)$/i;
/** Apps and SDKs check these prefixes, which are no secret. */
const KEY_PREFIX = /^(?:sk-ant-|sk-|gsk_|AIza|hf_)/;

export const isSecret = (name: string, value: string): boolean =>
  SECRET_NAME.test(name) || credentialValues([[name, value]]).length > 0;

/** Gives what stands in for a variable on replay, if anything does. `origins` are those of the models that were asked. */
export function placeholderFor(name: string, value: string, origins: ReadonlySet<string>): string | undefined {
  const label = `${PLACEHOLDER}-${name.toLowerCase().replace(/[^a-z\d]/g, "-")}`;
  const url = /^[\w+]+:\/\//.test(value) && URL.canParse(value) ? new URL(value) : undefined;
  if (url) return origins.has(url.origin) || url.password ? `${url.protocol}//${label}.invalid` : undefined;
  return isSecret(name, value) ? `${KEY_PREFIX.exec(value)?.[0] ?? ""}${label}` : undefined;
}

/** Gives the placeholders for the variables that a live run read. Those that are `known` stay as they are. */
export function placeholdersFor(
  { variables, origins }: { variables: ReadonlyMap<string, string>; origins: ReadonlySet<string> },
  known: Values,
): Values {
  const entries = [...variables].flatMap(([name, value]) => {
    const placeholder = ownValue(known, name) ?? placeholderFor(name, value, origins);
    return placeholder === undefined ? [] : [[name, placeholder]];
  });
  return Object.fromEntries(entries);
}

const textValues = (value: unknown): Values =>
  Object.fromEntries(
    Object.entries(isRecord(value) ? value : {}).filter(([, each]) => typeof each === "string"),
  ) as Values;

/** The file is committed, and must not be a way to give the app a setting that no suite shows. */
const onlyPlaceholders = (values: Values): Values =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value.includes(PLACEHOLDER)));

const merged = (all: readonly Partial<Record<keyof StoredVariables, unknown>>[]): StoredVariables => ({
  placeholders: Object.assign({}, ...all.map(({ placeholders }) => onlyPlaceholders(textValues(placeholders)))),
  env: Object.assign({}, ...all.map(({ env }) => textValues(env))),
});

/** Both sides of a merge conflict count, since a placeholder too many does little harm. */
const parse = (text = "", path: string): StoredVariables =>
  merged((conflictSides(text) ?? [text]).map((side) => parseStored(side, path) ?? {}));

const pathFor = (ports: Pick<Ports, "sha256">, suite: string): string => `${FOLDER}/${safeFileName(ports, suite)}.json`;

/** Reads one suite's variables, or those of all suites. */
export function readVariables(ports: Pick<Ports, "sha256" | "storage">, suite?: string): StoredVariables {
  const paths = suite === undefined ? ports.storage.list(FOLDER) : [pathFor(ports, suite)];
  return merged(paths.map((path) => parse(ports.storage.read(path), path)));
}

/**
 * Adds to a suite's stored variables. A value of `env` stays only while the suite has that name. The file is written
 * even if it is empty, as it tells `run` to watch the app from its import on.
 */
export function storeVariables(ports: Ports, suite: string, added: StoredVariables, env: Readonly<Values>): void {
  const path = pathFor(ports, suite);
  ports.storage.update(path, (text) => {
    const all = merged([parse(text, path), added]);
    const names = Object.keys(all.env).filter((name) => ownValue(env, name) !== undefined);
    const kept = { ...all, env: Object.fromEntries(names.map((name) => [name, env[name]])) };
    return formatStored(kept);
  });
}

/** Removes a value of `env` from whichever files have it. */
export function forgetVariable(ports: Ports, name: string | undefined): void {
  for (const path of name === undefined ? [] : ports.storage.list(FOLDER)) {
    ports.storage.update(path, (text) => {
      const { placeholders, env } = parse(text, path);
      return formatStored({
        placeholders,
        env: Object.fromEntries(Object.entries(env).filter(([each]) => each !== name)),
      });
    });
  }
}
