// Reads the plain values in a test runner's configuration, without running it.
import { keyOf, textOf } from "../../../analysis/javascript/syntax/nodes.js";
import { parse } from "../../../analysis/javascript/syntax/parse.js";
import type { Node } from "../../../analysis/javascript/syntax/tree.js";
import { walk } from "../../../analysis/javascript/syntax/walk.js";

export interface Setting {
  /** The strings that the key is set to. The list is empty if the key is not there. */
  values: string[];
  /** It takes running the file to know some further values. */
  isComputed: boolean;
}

function inYaml(text: string, key: string): Setting {
  const value = new RegExp(`^${key}:(.*(?:\\r?\\n[ \\t-].*)*)`, "m").exec(text)?.[1]?.replace(/(?:^|\s)#.*/g, "") ?? "";
  const items = value.matchAll(/"([^"]*)"|'([^']*)'|((?:\{[^}]*\}|[^\s,[\]])+)/g);
  const values = Array.from(items, (match) => match[1] ?? match[2] ?? match[3] ?? "");
  return { values: values.filter((each) => each !== "-"), isComputed: false };
}

/** Gives a function that reads a key, at any depth. With `parent`, only in an object that has that key itself. */
export function settingsIn(text: string, path: string): (key: string, parent?: string) => Setting {
  if (/\.ya?ml$/.test(path)) return (key) => inYaml(text, key);
  const parsed = parse(/\.jsonc?$/.test(path) ? `(${text}\n)` : text, path, { tokens: false });
  return (key, parent) => {
    if (parsed.status !== "parsed") return { values: [], isComputed: true };
    const nodes: (Node | undefined)[] = [];
    walk(parsed.program, (node, ancestors) => {
      if (node.type !== "Property" || keyOf(node) !== key) return;
      const owner = ancestors.at(-2);
      if (parent !== undefined && !(owner?.type === "Property" && keyOf(owner) === parent)) return;
      nodes.push(...(node.value.type === "ArrayExpression" ? node.value.elements : [node.value]));
    });
    const values = nodes.flatMap((node) => textOf(node) ?? []);
    return { values, isComputed: values.length < nodes.length };
  };
}
