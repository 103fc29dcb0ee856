// The `import` and `export` statements of a file, as declarations and as wiring. Frozen: see ../../outline.ts.
import { once } from "../../../core/basics/memo.js";
import type { Declaration, Outline } from "../../outline.js";
import { variableName } from "../syntax/nodes.js";
import type { Node, Of, Statement } from "../syntax/tree.js";
import { leavesNoCode, type Source } from "./code.js";
import { boundBy, mayBeOwn, packageOf, WHOLE_EXPORT } from "./mentions.js";
import { indexAt } from "./words.js";

export interface Links extends Pick<Outline, "imports" | "exports"> {
  declarations: Declaration[];
  wiring: string[];
  /** The names that are bound or exported twice, or exported and not bound. With any, the file may fail to load. */
  clashes: string[];
}

/** Adds the variables that a top-level statement binds to a list. */
export function namesBoundBy(node: Node | undefined, names: string[] = []): string[] {
  if (node === undefined || leavesNoCode(node)) return names;
  switch (node.type) {
    case "ExportNamedDeclaration":
    case "ExportDefaultDeclaration":
      return namesBoundBy(node.declaration, names);
    case "VariableDeclaration":
      for (const each of node.declarations) namesBoundBy(each, names);
      break;
    case "ImportDeclaration":
      for (const { typeOnly, local } of node.specifiers) if (!typeOnly) names.push(local.name);
      break;
    case "VariableDeclarator":
    case "FunctionDeclaration":
    case "ClassDeclaration":
    case "EnumDeclaration":
    case "NamespaceDeclaration":
    case "ImportAlias":
      for (const { name } of boundBy(node.id)) names.push(name);
  }
  return names;
}

/** A declaration that gives a value a second name. The first name's members can then be reached through either. */
export function aliasOf(name: string, kind: string, original: string): Declaration {
  return { name, text: `${kind} ${original}`, mentions: name === original ? [original] : [original, `${original}[]`] };
}

/** Gives a test for a name that is used only as a type, which a compiler neither imports nor exports. */
function typeTest(
  { tokens }: Source,
  statements: readonly Statement[],
  isValue: (name: string) => boolean,
): (name: string) => boolean {
  const types = once(() => {
    const names = new Set<string>();
    for (const { inType, kind, text } of tokens) if (inType && kind === "name") names.add(text);
    for (const node of statements) {
      if (node.type === "ImportDeclaration")
        for (const { typeOnly, local } of node.specifiers) if (typeOnly) names.add(local.name);
    }
    return names;
  });
  return (name) => !isValue(name) && types().has(name);
}

function repeatedIn(names: readonly string[]): string[] {
  const seen = new Set<string>();
  return names.filter((name) => seen.has(name) || !seen.add(name));
}

/** `mentions` are those of all the other code of the file. */
export function linksOf(source: Source, statements: readonly Statement[], mentions: ReadonlySet<string>): Links {
  const names: string[] = [];
  /** The variables that a statement such as `export { a }` hands on. */
  const listed = new Set<string>();
  for (const node of statements) {
    namesBoundBy(node, names);
    if (node.type === "ExportNamedDeclaration" && !node.source)
      for (const { typeOnly, local } of node.specifiers) if (!typeOnly) listed.add(local);
  }
  const bound = new Set(names);
  const isType = typeTest(source, statements, (name) => bound.has(name) && (mentions.has(name) || listed.has(name)));
  const declarations: Declaration[] = [];
  const wiring: string[] = [];
  const imports = new Set<string>();
  const exports: string[] = [];

  function wire(node: Statement, from: Of<"Literal">, names: string[]): void {
    const { spans, spellings } = source;
    const phase = spellings[indexAt(spans, node.start) + 1];
    const pathWithAttributes = spellings.slice(indexAt(spans, from.start), indexAt(spans, node.end)).join(" ");
    wiring.push(`${phase === "defer" || phase === "source" ? phase : ""}${pathWithAttributes} ${names.sort().join()}`);
  }

  function addExport(name: string, local: string): void {
    const alias = aliasOf(name, "export", local);
    declarations.push(source.moduleVariables.has(local) ? { ...alias, mentions: [local, "*"] } : alias);
    exports.push(name);
  }

  for (const node of statements) {
    if (leavesNoCode(node)) continue;
    if (node.type === "ImportDeclaration") {
      const values = node.specifiers.filter(({ typeOnly, local }) => !typeOnly && !isType(local.name));
      if (values.length === 0 && node.specifiers.length > 0) continue;
      for (const { imported, local } of values) {
        const { name } = local;
        const leadsOn = imported !== "*" && mayBeOwn(node.source.value);
        const isWhole = name !== imported && (mentions.has(`${name}[]`) || listed.has(name));
        const original = isWhole ? [imported, `${imported}[]`] : [imported];
        const from = packageOf(node.source.value);
        declarations.push({ name, text: `import ${imported}`, mentions: leadsOn ? original : [], from });
        if (leadsOn) imports.add(imported);
      }
      wire(
        node,
        node.source,
        values.map(({ imported, local }) => `${imported} as ${local.name}`),
      );
    } else if (node.type === "ExportAllDeclaration") {
      wire(node, node.source, [`export * as ${node.exported ?? "*"}`]);
      if (node.exported === undefined) continue;
      declarations.push({ name: node.exported, text: "export *", mentions: ["*"] });
      exports.push(node.exported);
    } else if (node.type === "ExportDefaultDeclaration") {
      const [local] = namesBoundBy(node);
      const value = variableName(node.declaration);
      if (local !== undefined) addExport("default", local);
      else if (!isType(value)) exports.push("default");
      if (source.spellings[indexAt(source.spans, node.start) + 1] === "=")
        declarations.push(aliasOf(WHOLE_EXPORT, "export", "default"));
    } else if (node.type === "ExportNamedDeclaration") {
      for (const name of namesBoundBy(node)) addExport(name, name);
      const values = node.specifiers.filter(({ typeOnly, local }) => !typeOnly && (node.source || !isType(local)));
      for (const { local, exported: name } of values) {
        if (node.source === undefined) addExport(name, local);
        else {
          declarations.push({ ...aliasOf(name, "export from", local), from: packageOf(node.source.value) });
          imports.add(local);
          exports.push(name);
        }
      }
      if (node.source && (values.length > 0 || node.specifiers.length === 0))
        wire(
          node,
          node.source,
          values.map(({ local, exported: name }) => `export ${local} as ${name}`),
        );
    }
  }
  const unbound = [...listed].filter((name) => !bound.has(name) && !isType(name));
  const clashes = [...repeatedIn(names), ...repeatedIn(exports), ...unbound];
  return { declarations, wiring, imports: [...imports].sort(), exports: exports.sort(), clashes };
}
