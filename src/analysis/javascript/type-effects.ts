// The parts of a TypeScript file that an outline takes for types, and that still decide what runs under some compilers.
//
// FROZEN: hashes of these texts are stored in users' repositories.
import { decoratedHeads, leavesNoCode } from "./outline/code.js";
import { namesBoundBy } from "./outline/links.js";
import { spellingOf, within } from "./outline/words.js";
import { nodesIn } from "./syntax/nodes.js";
import type { Parsed } from "./syntax/parse.js";
import type { Token } from "./syntax/tokens.js";
import type { Node } from "./syntax/tree.js";

/** Lists the names that a file imports without the word `type`. */
export function importedWithoutType({ program }: Parsed): string[] {
  const specifiers = program.body.flatMap((node) => (node.type === "ImportDeclaration" ? node.specifiers : []));
  return specifiers.flatMap(({ typeOnly, imported }) => (typeOnly ? [] : imported));
}

/**
 * Lists what a compiler keeps of the imports and exports if it goes only by the word `type`. Such a compiler keeps
 * `import { type A } from "a"` as an import of nothing. Exports of the file's own values are left to the outline.
 */
export function verbatimLinks({ program }: Parsed): string[] {
  const values = new Set(program.body.flatMap((node) => namesBoundBy(node)));
  return program.body.flatMap((node) => {
    if (leavesNoCode(node)) return [];
    if (node.type === "ImportDeclaration") {
      const names = node.specifiers.flatMap(({ typeOnly, imported }) => (typeOnly ? [] : imported));
      return `import ${node.source.value} ${names.sort()}`;
    }
    if (node.type === "ExportDefaultDeclaration" && node.declaration.type === "Identifier")
      return values.has(node.declaration.name) ? [] : `export ${node.declaration.name}`;
    if (node.type !== "ExportNamedDeclaration") return [];
    if (node.source) return `export from ${node.source.value}`;
    return node.specifiers.flatMap(({ typeOnly, local }) => (typeOnly || values.has(local) ? [] : `export ${local}`));
  });
}

/** Lists the kinds of syntax in a file that Node refuses, since blanking them out would not leave the same program. */
export function unstrippableSyntax({ program, tokens }: Parsed): string[] {
  const startOf = (node: Node, length: number): string[] =>
    within(tokens, node)
      .slice(0, length)
      .map(({ text }) => text);

  function kindOf(node: Node): string | false {
    if ("decorators" in node && node.decorators.length > 0) return "decorator";
    switch (node.type) {
      case "EnumDeclaration":
      case "ImportAlias":
        return node.type;
      case "NamespaceDeclaration":
        return `${startOf(node, 1)} of ${leavesNoCode(node) ? "types" : "values"}`;
      case "Parameter":
        return node.modifiers.length > 0 && "parameter property";
      case "TypeWrapper":
        return node.operator === "cast" && "cast";
      case "ImportDeclaration":
        return !node.typeOnly && startOf(node, 3)[2] === "=" && "import =";
      case "ExportDefaultDeclaration":
        return startOf(node, 2)[1] === "=" && "export =";
      default:
        return false;
    }
  }
  return [...new Set(nodesIn(program).flatMap((node) => kindOf(node) || []))].sort();
}

const namesAmong = (tokens: readonly Token[]): string[] =>
  tokens.flatMap(({ kind, text }) => (kind === "name" ? text : []));

/** Lists the names in all of a file's types. */
export const namesInTypes = ({ tokens }: Parsed): string[] => namesAmong(tokens.filter(({ inType }) => inType));

/** Lists the names in the types that `emitDecoratorMetadata` turns into values. */
export function namesInMetadata({ program, tokens }: Parsed): string[] {
  const heads = nodesIn(program).flatMap((node) =>
    node.type === "ClassDeclaration" || node.type === "ClassExpression" ? decoratedHeads(node) : [],
  );
  return namesAmong(heads.flatMap((head) => within(tokens, head)).filter(({ inType }) => inType));
}

/** An interface, an alias, or anything after `declare`. */
export interface DeclaredType {
  name: string;
  isInterface: boolean;
  hasEnum: boolean;
  /** It is the same after an edit to layout or comments. */
  text: string;
  mentions: string[];
}

const KEYWORD = /^(?:export|default|declare|const|enum|type|interface|namespace|module)$/;

export function declaredTypes({ program, tokens }: Parsed): DeclaredType[] {
  return nodesIn(program)
    .filter(({ type }) => type === "TypeDeclaration")
    .map((node) => {
      const own = within(tokens, node).filter(({ kind }) => kind !== "terminator" && kind !== "trailing-comma");
      const mentions = namesAmong(own);
      return {
        name: mentions.find((word) => !KEYWORD.test(word)) ?? "",
        isInterface: mentions[0] === "interface",
        hasEnum: mentions[0] === "declare" && mentions.includes("enum"),
        text: own.map(spellingOf).join(" "),
        mentions,
      };
    });
}
