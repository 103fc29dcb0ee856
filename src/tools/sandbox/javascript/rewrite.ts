// Edits to JavaScript that keep every line where it is.
import { compileFunction } from "node:vm";
import type { Node, Of } from "../../../analysis/javascript/syntax/tree.js";
import type { Span } from "../../../analysis/positions.js";

type Rewriter = ReturnType<typeof rewriter>;

export function rewriter(source: string) {
  const edits: (Span & { text: string })[] = [];
  return {
    /** Texts at one place stand in the order in which they were added. */
    insert: (at: number, text: string) => edits.push({ start: at, end: at, text }),
    replace: ({ start, end }: Span, text: string) =>
      edits.push({ start, end, text: text + source.slice(start, end).replace(/[^\n]/g, "") }),
    text() {
      let [result, done] = ["", 0];
      for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
        result += source.slice(done, start) + text;
        done = end;
      }
      return (result + source.slice(done)).replace(/^#!/, "//");
    },
  };
}

function asRequire({ specifiers, source }: Of<"ImportDeclaration">): string {
  const loaded = `require(${JSON.stringify(source.value)})`;
  const bindings = specifiers.map(({ imported, local }) => {
    const member = imported === "*" ? "" : `[${JSON.stringify(imported)}]`;
    return `const ${local.name} = ${loaded}${member}${imported === "default" ? ` ?? ${loaded}` : ""};`;
  });
  return bindings.join(" ") || `${loaded};`;
}

/** Turns a top-level `import` or `export` into plain script. Says whether the statement is gone. */
export function asScript(node: Node, edit: Rewriter): boolean {
  const declaration =
    node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration" ? node.declaration : undefined;
  if (declaration) {
    const isNamed =
      declaration.type === "VariableDeclaration" ||
      (declaration.type.endsWith("Declaration") && "id" in declaration && declaration.id);
    edit.replace({ start: node.start, end: declaration.start }, isNamed ? ";" : ";module.exports = ");
    return false;
  }
  if (node.type === "ImportDeclaration") edit.replace(node, `;${asRequire(node)}`);
  else if (node.type === "ExportNamedDeclaration") edit.replace(node, ";");
  else return false;
  return true;
}

/** Our parser also takes JSX and type annotations, and reports no early errors. Compiling runs nothing. */
export function compiles(body: string): boolean {
  try {
    compileFunction(body);
    return true;
  } catch {
    return false;
  }
}

export const isFunction = ({ type }: Node): boolean => type.includes("Function");

/** What the top level declares. */
export function declaredIn({ body }: Of<"Program">): { name: string; isCallable: boolean; start: number }[] {
  return body
    .map((node): Node => ("declaration" in node && node.declaration) || node)
    .flatMap((node): Node[] => (node.type === "VariableDeclaration" ? node.declarations : [node]))
    .flatMap((node) => {
      if (!("id" in node) || node.id?.type !== "Identifier") return [];
      const value = node.type === "VariableDeclarator" ? node.init : node;
      const isCallable = !!value && (isFunction(value) || value.type.startsWith("Class"));
      return { name: node.id.name, isCallable, start: node.start };
    });
}
