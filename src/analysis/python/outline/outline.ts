// The outline of a Python file. `../../outline.ts` tells what an outline is, and `mentions.ts` has Python's own mentions.
//
// Annotations and docstrings are left out of a plain function. They form a declaration of their own, which matters only
// to code that hands the function on, as `Depends(get_user)` does. Under a decorator that may read them, they count.
//
// FROZEN: hashes of these texts are stored in users' repositories.
import type { Outline, OutlinedFunction } from "../../outline.js";
import type { Span } from "../../positions.js";
import { around, below, calleeOf, is } from "../syntax/nodes.js";
import { parsePython } from "../syntax/parse.js";
import type { Def, Node } from "../syntax/tree.js";
import { canonicalText, tokensAmong } from "./canonical.js";
import { functionsIn, outsideFunctions, type Readers, readersOf } from "./readers.js";
import { outlineStatements } from "./statements.js";

/** A pragma that governs more than its own line. */
const WIDE_PRAGMA = /\b(?:start|end|stop|block|on|off)\b|coding[:=]/i;

/** Lists the annotations and docstrings in a function that no code can read. */
function typesIn(def: Def, { isPlain, typesOf, docstringOf }: Readers): Span[] {
  const nodes = [def, ...below(def)];
  const isUsedAsValue = (name: string): boolean =>
    nodes.some((node) => is(node, "Name") && node.id === name && calleeOf(node.parent as Node) !== node);
  return nodes.flatMap((node) => {
    if (!is(node, "FunctionDef", "AnnAssign")) return [];
    const scope = around(node).find((outer) => is(outer, "FunctionDef", "ClassDef"));
    const isInInnerClass = node !== def && is(scope, "ClassDef");
    if (isInInnerClass || !is(node, "FunctionDef")) return isInInnerClass ? [] : typesOf(node);
    const isHandedOn = node !== def && isUsedAsValue(node.name);
    return isPlain(node) && !isHandedOn ? [...typesOf(node), ...docstringOf(node)] : [];
  });
}

function outlineFunctions(readers: Readers): OutlinedFunction[] {
  const { file, words, mentionsIn, docstringOf } = readers;
  const counts = new Map<string, number>();
  return functionsIn(file.root).map((def) => {
    const outer = around(def, file.root);
    const path = [def, ...outer].flatMap((node) => (is(node, "FunctionDef", "ClassDef") ? node.name : []));
    const name = path.reverse().join(".");
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const dropped = typesIn(def, readers);
    const own = words.within(def, dropped);
    // A pragma on the head of a class or an `if` governs the functions in it.
    const isOnOuterHead = ({ start }: Span): boolean =>
      outer.some((node) => start > node.start && file.text.slice(0, start).trimEnd().endsWith(":")) &&
      !functionsIn(outer.at(-1) as Node).some((other) => other.start < start && start < other.end);
    const governing = words.pragmas.filter(
      (pragma) => pragma.start < def.start && (WIDE_PRAGMA.test(pragma.text) || isOnOuterHead(pragma)),
    );
    return {
      name: counts.get(name) === 1 ? name : `${name}#${counts.get(name)}`,
      span: { start: def.start, end: def.end },
      body: { start: (def.body[docstringOf(def).length] as Node).start, end: def.end },
      text: canonicalText([...own, ...governing]),
      tokens: tokensAmong(own),
      mentions: mentionsIn([def], dropped),
    };
  });
}

/** An import counts only as a statement here, since no tool looks into one. */
function outlineTopLevel({ file, words, typesOf, docstringOf }: Readers): Outline["topLevel"] {
  const dropped = outsideFunctions(file.root).flatMap((node): Span[] => {
    if (is(node, "FunctionDef")) return [node];
    if (is(node, "Import", "ImportFrom")) return [{ start: node.start + 1, end: node.end }];
    return is(node, "Module", "ClassDef") ? docstringOf(node) : typesOf(node);
  });
  const own = words.within({ start: 0, end: file.text.length }, dropped);
  return { text: canonicalText(own), tokens: tokensAmong(own) };
}

export function pythonOutline(text: string, path: string): Outline | undefined {
  const file = parsePython(text, path);
  // In a file that is not UTF-8, different letters are all read as U+FFFD.
  if (file.status !== "parsed" || text.includes("\uFFFD")) return undefined;
  const readers = readersOf(file);
  return { functions: outlineFunctions(readers), topLevel: outlineTopLevel(readers), ...outlineStatements(readers) };
}
