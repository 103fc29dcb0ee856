// The JavaScript of a written suite, as data. Plain values stand for themselves, and `Code` for calls and functions.
import { isRecord } from "../../core/basics/json.js";

const CODE = Symbol("code");

export interface Code {
  /** The code itself or, where there are `args`, the name of the function that is called. */
  [CODE]: string;
  args?: unknown[];
  /** What the code gives today, where that is known without running anything of the user's. */
  value?: unknown;
}

export const isCode = (value: unknown): value is Code => isRecord(value) && CODE in value;
export const code = (text: string): Code => ({ [CODE]: text });
export const nameOf = (node: Code): string => node[CODE];

export const definedIn = (record: object): Record<string, unknown> =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined));

/** A call. A last argument that is undefined is left out. */
export const call = (name: string, ...args: unknown[]): Code => ({
  [CODE]: name,
  args: args.slice(0, args.findLastIndex((arg) => arg !== undefined) + 1),
});

/** Gives an argument of options, or nothing where none is set. */
export const options = (given: object): object | undefined =>
  Object.keys(definedIn(given)).length > 0 ? definedIn(given) : undefined;

/** Rebuilds plain data with each piece of code replaced. */
export function mapCode(value: unknown, replace: (node: Code) => unknown): unknown {
  if (isCode(value)) return replace(value);
  if (Array.isArray(value)) return value.map((item) => mapCode(item, replace));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapCode(item, replace)]));
}

/** Gives data with today's content in place of each file that it reads. */
export const valueToday = (value: unknown): unknown => mapCode(value, (node) => node.value);

/** Lists the functions that are called anywhere in a value. */
export function calledIn(value: unknown, names = new Set<string>()): Set<string> {
  mapCode(value, (node) => calledIn(node.args, node.args ? names.add(nameOf(node)) : names));
  return names;
}

const WIDTH = 110;

/** A text of several lines is written on those lines, where it can be read and edited. */
function quoted(text: string): string {
  if (!/\n./.test(text) || /[^\P{Cc}\n\t]|\p{Cs}/u.test(text)) return JSON.stringify(text);
  return `\`${text.replace(/[\\`]|\$\{/g, "\\$&")}\``;
}

function keyOf(key: string): string {
  // Without brackets this key would set the prototype.
  if (key === "__proto__") return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : JSON.stringify(key);
}

function enclosed(open: string, items: string[], close: string, indent: string): string {
  const padding = open === "{" && items.length > 0 ? " " : "";
  const line = `${open}${padding}${items.join(", ")}${padding}${close}`;
  if (!line.includes("\n") && indent.length + line.length <= WIDTH) return line;
  return `${open}\n${items.map((item) => `${indent}  ${item},\n`).join("")}${indent}${close}`;
}

/** Under a key that starts with this, an object's member is code that is spread into it. */
export const SPREAD = "\0";

export function print(value: unknown, indent = ""): string {
  const inner = (item: unknown): string => print(item, `${indent}  `);
  if (isCode(value)) {
    const text = nameOf(value);
    // Indenting would change a template literal, or a text that goes on after a backslash.
    if (!value.args) return /`|\\\n/.test(text) ? text : text.replace(/\n(?=.)/g, `\n${indent}`);
    if (value.args.length === 1) return `${text}(${print(value.args[0], indent)})`;
    return enclosed(`${text}(`, value.args.map(inner), ")", indent);
  }
  if (Array.isArray(value)) return enclosed("[", value.map(inner), "]", indent);
  if (!isRecord(value)) return typeof value === "string" ? quoted(value) : String(value);
  const members = Object.entries(definedIn(value)).map(([key, item]) => {
    if (key.startsWith(SPREAD)) return `...${inner(item)}`;
    return isCode(item) && !item.args && nameOf(item) === key ? key : `${keyOf(key)}: ${inner(item)}`;
  });
  return enclosed("{", members, "}", indent);
}
