// Imports and exports.
import { atClass } from "./classes.js";
import { at, atOnLine, type Cursor, eat, expect, fail, list, next, peek, terminate } from "./cursor.js";
import { declaration } from "./declarations.js";
import { assignment, chain } from "./expressions.js";
import { atFunction } from "./functions.js";
import { identifier, isIdentifier, name, stringLiteral } from "./names.js";
import { decoratorList } from "./patterns.js";
import type { Of, Statement, StringLiteral } from "./tree.js";

const exportName = (c: Cursor): string => (c.token.kind === "string" ? stringLiteral(c).value : name(c).name);

function sourceWithAttributes(c: Cursor): StringLiteral {
  const source = stringLiteral(c);
  if ((at(c, "with") || atOnLine(c, "assert")) && peek(c).text === "{") {
    next(c);
    chain(c, "decorator");
  }
  return source;
}

/** Takes the `type` of `{ type a }`, and leaves that of `{ type }` and `{ type as a }`. */
function eatTypeOfSpecifier(c: Cursor): boolean {
  if (!c.typed || !at(c, "type")) return false;
  let words = 0;
  for (let token = peek(c); words < 3 && /^(?:name|string)$/.test(token.kind); token = peek(c, token)) words++;
  return words % 2 === 1 && eat(c, "type");
}

function importSpecifier(c: Cursor, isType: boolean): Of<"ImportSpecifier"> {
  const { start } = c.token;
  const typeOnly = eatTypeOfSpecifier(c) || isType;
  const imported = peek(c).text === "as" ? exportName(c) : undefined;
  if (imported !== undefined) next(c);
  const local = identifier(c);
  return { type: "ImportSpecifier", start, end: c.end, typeOnly, imported: imported ?? local.name, local };
}

function wholeImport(c: Cursor, imported: string, typeOnly: boolean): Of<"ImportSpecifier"> {
  const { start } = c.token;
  if (eat(c, "*")) expect(c, "as");
  const local = identifier(c);
  return { type: "ImportSpecifier", start, end: c.end, typeOnly, imported, local };
}

/** Takes a word such as `type` after `import`, unless it names the default import. */
function eatImportModifier(c: Cursor, word: string): boolean {
  if (!at(c, word)) return false;
  const after = peek(c);
  const isName = after.text === "from" ? peek(c, after).kind === "string" : after.text === "," || after.text === "=";
  return !isName && eat(c, word);
}

function importEquals(c: Cursor, start: number, typeOnly: boolean): Statement {
  const specifier = wholeImport(c, "*", typeOnly);
  next(c);
  if (at(c, "require") && peek(c).text === "(") {
    next(c);
    next(c);
    const source = stringLiteral(c);
    expect(c, ")");
    terminate(c);
    return { type: "ImportDeclaration", start, end: c.end, typeOnly, specifiers: [specifier], source };
  }
  const value = chain(c, "value");
  terminate(c);
  return { type: "ImportAlias", start, end: c.end, id: specifier.local, value };
}

export function importDeclaration(c: Cursor): Statement {
  const { start } = next(c);
  const typeOnly = c.typed && (eatImportModifier(c, "type") || eatImportModifier(c, "typeof"));
  if (!eatImportModifier(c, "defer")) eatImportModifier(c, "source");
  let specifiers: Of<"ImportSpecifier">[] = [];
  if (c.token.kind !== "string") {
    const hasDefault = isIdentifier(c.token);
    if (hasDefault && c.typed && peek(c).text === "=") return importEquals(c, start, typeOnly);
    if (hasDefault) specifiers.push(wholeImport(c, "default", typeOnly));
    if (!hasDefault || eat(c, ",")) {
      if (eat(c, "{")) specifiers = specifiers.concat(list(c, "}", () => importSpecifier(c, typeOnly)));
      else if (at(c, "*")) specifiers.push(wholeImport(c, "*", typeOnly));
      else fail(c, "expected what to import");
    }
    expect(c, "from");
  }
  const source = sourceWithAttributes(c);
  terminate(c);
  return { type: "ImportDeclaration", start, end: c.end, typeOnly, specifiers, source };
}

function exportSpecifier(c: Cursor, isType: boolean): Of<"ExportSpecifier"> {
  const { start } = c.token;
  const typeOnly = eatTypeOfSpecifier(c) || isType;
  const local = exportName(c);
  const exported = eat(c, "as") ? exportName(c) : local;
  return { type: "ExportSpecifier", start, end: c.end, typeOnly, local, exported };
}

function exportDefault(c: Cursor, start: number): Statement {
  const isDeclaration = next(c).text === "default" && (atFunction(c) || atClass(c) || at(c, "interface"));
  const declared = isDeclaration ? declaration(c) : undefined;
  const value = declared ?? assignment(c);
  if (declared === undefined) terminate(c);
  return { type: "ExportDefaultDeclaration", start, end: c.end, declaration: value };
}

export function exportDeclaration(c: Cursor): Statement {
  const { start } = next(c);
  if (at(c, "default") || (c.typed && at(c, "="))) return exportDefault(c, start);
  if (c.typed && eat(c, "as")) {
    expect(c, "namespace");
    name(c);
    terminate(c);
    return { type: "TypeDeclaration", start, end: c.end };
  }
  const typeOnly = c.typed && at(c, "type") && /^[{*]$/.test(peek(c).text) && eat(c, "type");
  if (eat(c, "*")) {
    const exported = eat(c, "as") ? exportName(c) : undefined;
    expect(c, "from");
    const source = sourceWithAttributes(c);
    terminate(c);
    return { type: "ExportAllDeclaration", start, end: c.end, typeOnly, exported, source };
  }
  if (eat(c, "{")) {
    const specifiers = list(c, "}", () => exportSpecifier(c, typeOnly));
    const source = eat(c, "from") ? sourceWithAttributes(c) : undefined;
    terminate(c);
    return { type: "ExportNamedDeclaration", start, end: c.end, typeOnly, declaration: undefined, specifiers, source };
  }
  const declared = c.typed && at(c, "import") ? importDeclaration(c) : declaration(c);
  if (declared === undefined) fail(c, "expected what to export");
  return {
    type: "ExportNamedDeclaration",
    start,
    end: c.end,
    typeOnly: declared?.type === "TypeDeclaration",
    declaration: declared,
    specifiers: [],
    source: undefined,
  };
}

/** A class with decorators, which may stand before its `export`. */
export function decorated(c: Cursor): Statement {
  const { start } = c.token;
  const decorators = decoratorList(c);
  const node = c.rules.statement(c);
  const target = "declaration" in node ? node.declaration : node;
  if (target?.type === "ClassDeclaration") {
    target.decorators = decorators.concat(target.decorators);
    target.start = start;
  } else if (target?.type !== "TypeDeclaration") fail(c, "expected a class after decorators");
  node.start = start;
  return node;
}
