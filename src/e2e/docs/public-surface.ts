// A line for each thing that a user's program can name.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { execute } from "../support/project.js";

const FLAGS = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.InTypeAlias;

/** The compiler orders its members by where it first met each. */
const UNION = /(?:"[^"]*"|\b\d+)(?: \| (?:"[^"]*"|\d+))+/g;

function exportsOf(folder) {
  const entries = {
    replaygate: join(folder, "dist/index.d.ts"),
    "replaygate/node": join(folder, "dist/node.d.ts"),
    "replaygate/promptfoo": join(folder, "dist/promptfoo.d.ts"),
  };
  const program = ts.createProgram(Object.values(entries), { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  const shown = (type) =>
    checker
      .typeToString(type, undefined, FLAGS)
      .replace(/import\(".*?"[^)]*\)\.\w+|\$\d+\b/g, "")
      .replace(UNION, (union) => union.split(" | ").sort().join(" | "));
  const membersOf = (name, type) =>
    checker.getPropertiesOfType(type).flatMap((member) => {
      const mark = member.flags & ts.SymbolFlags.Optional ? "?" : "";
      return /^(?:#|__)|^prototype$/.test(member.name)
        ? []
        : `${name}.${member.name}${mark}: ${shown(checker.getTypeOfSymbol(member))}`;
    });
  return Object.entries(entries).flatMap(([entry, file]) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).flatMap((alias) => {
      const symbol = alias.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
      const name = `${entry} ${alias.name}`;
      // `Result` is a union, and a program can read the members that all of its variants have.
      const hasMembers = symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) || alias.name === "Result";
      if (hasMembers) return [name, ...membersOf(name, checker.getDeclaredTypeOfSymbol(symbol))];
      const isType = symbol.flags & ts.SymbolFlags.TypeAlias;
      return `${name}: ${shown(isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol))}`;
    }),
  );
}

async function flagsOf(folder) {
  const section = async (title, ...words) => {
    const { stdout } = await execute(process.execPath, [join(folder, "dist/bin.js"), ...words, "--help"]);
    const rows = stdout.split("\n\n").flatMap((block) => (title.test(block) ? block.split("\n").slice(1) : []));
    return rows.filter(Boolean).map((row) => row.trim().split("  ")[0]);
  };
  const lines = [];
  for (const command of await section(/^(?!Examples|Exit codes)/))
    lines.push(`command ${command}`, ...(await section(/^Flags/, command)).map((flag) => `command ${command} ${flag}`));
  return lines;
}

function suiteKeysOf(folder) {
  const keysIn = (schema, at) =>
    Object.entries(schema ?? {}).flatMap(([keyword, value]) => {
      if (typeof value !== "object") return [];
      if (keyword === "enum") return value.map((word) => `${at} = ${word}`);
      if (keyword !== "properties") return keysIn(value, value?.if ? `${at}(${value.if.properties?.type?.const})` : at);
      return Object.entries(value).flatMap(([key, inner]) => [`${at}.${key}`, ...keysIn(inner, `${at}.${key}`)]);
    });
  const { definitions } = JSON.parse(readFileSync(join(folder, "docs/suite.schema.json"), "utf8"));
  return Object.entries(definitions).flatMap(([name, schema]) => keysIn(schema, `suite ${name}`));
}

/** Of the built package in `folder`. */
export const surfaceOf = async (folder) => [...exportsOf(folder), ...(await flagsOf(folder)), ...suiteKeysOf(folder)];
