// Keeps a configuration's keys and secrets out of the suite, which is committed.
import { isRecord } from "../../core/basics/json.js";
import type { Variables } from "../../core/ports.js";
import { createRedactor } from "../../core/redaction/redact.js";
import { SECRET_TYPES } from "../../core/redaction/replace.js";
import { isCode } from "./source.js";

/** A test's variable with such a name is a secret. A provider's settings have more of these names. */
const SECRET_VARIABLE = /api.?key|authorization|(?:access|auth|api|bearer).?token|client.?secret/i;
const SECRET_SETTING =
  /(?:key|token|secret|passw(?:or)?d|pass|pwd|auth|authorization|cookie|credentials?|signature|sig|session(?:.?id)?|jwt)$/i;

/** A setting inside a text: a URL's query, JSON, a form, or a command's flag. */
const INNER_SETTING = /([\w-]+)(?:=|"\s*:\s*")([^\s&"']+)|--([\w-]+) ([^\s"']+)|:\/\/[^\s/:@]*:([^\s/@]+)@/g;

/** A shorter value is hidden only under its own key, since it could be an ordinary word elsewhere. */
const SHORTEST = 8;

export type Secrets = ReturnType<typeof secretsOf>;

/** `prefix` starts the names of the environment variables that take the secrets' places. */
export function secretsOf(environment: Variables, prefix: string) {
  const redactor = createRedactor(() => environment);
  const [known, variables] = [new Set<string>(), new Map<string, { name: string; key: string }>()];

  function foundIn(text: string): string[] {
    const detected = redactor.hiddenIn(text).flatMap(([type, value]) => (SECRET_TYPES.includes(type) ? value : []));
    return [...detected, ...known].filter((value) => text.includes(value) && !/\{\{|\}\}/.test(value));
  }

  /** Lists the secrets in the text under a key, and remembers them. */
  function under(key: string, text: string, isSetting: boolean): string[] {
    const isNamed = (isSetting ? SECRET_SETTING : SECRET_VARIABLE).test(key) && !text.startsWith("file://");
    const inner = Array.from(isSetting ? text.matchAll(INNER_SETTING) : [], ([, name, value, flag, word, password]) =>
      SECRET_SETTING.test(name ?? flag ?? "password") ? ((value ?? word ?? password) as string) : "",
    );
    const named = isNamed ? [text.replace(/^(?:Bearer|Basic|Token) /i, "")] : inner;
    const found = [...named.filter((value) => value && !/\{\{|\$\{/.test(value)), ...foundIn(`${key}: ${text}`)];
    for (const value of found) if (value.length >= SHORTEST) known.add(value);
    return found.filter((value) => text.includes(value));
  }

  function variableFor(secret: string, key: string): string {
    const words = `${prefix}_${key.replace(/(?<=[a-z])(?=[A-Z])/g, "_")}_${variables.size + 1}_SECRET`;
    if (!variables.has(secret)) variables.set(secret, { name: words.toUpperCase().replace(/\W+/g, "_"), key });
    return variables.get(secret)?.name as string;
  }

  /** Puts `{{env.NAME}}` in the place of each secret in some data. */
  function toVariables<T>(value: T, isSetting: boolean, key = "text"): T {
    // In a command's arguments, a value stands under the flag before it.
    const flagIn = (item: unknown): string | undefined =>
      /^--([\w-]+)$/.exec(typeof item === "string" ? item : "")?.[1];
    if (Array.isArray(value))
      return value.map((item, at) => toVariables(item, isSetting, flagIn(value[at - 1]) ?? key)) as T;
    if (isRecord(value) && !isCode(value))
      return Object.fromEntries(
        Object.entries(value).map(([name, item]) => [name, toVariables(item, isSetting, name)]),
      ) as T;
    if (typeof value !== "string" && typeof value !== "number") return value;
    return under(key, String(value), isSetting).reduce<unknown>(
      (rest, secret) =>
        String(rest).includes(secret) ? String(rest).replaceAll(secret, `{{env.${variableFor(secret, key)}}}`) : rest,
      value,
    ) as T;
  }

  const hide = (text: string): string =>
    foundIn(text).reduce((rest, secret) => rest.replaceAll(secret, "[secret]"), text);

  return {
    under,
    toVariables,
    /** The variables that `toVariables` has named, each with the key under which its secret stood. */
    variables: () => [...variables.values()],
    /** Hides personal values as well as secrets. */
    redact: (text: string): string => redactor.text(hide(text)),
    areIn: (text: string): boolean => foundIn(text).length > 0,
    hide,
  };
}
