// The outline of a JavaScript, TypeScript, Vue or Svelte file. Frozen: see ../../outline.ts.
import { once } from "../../../core/basics/memo.js";
import type { Code, Outline, OutlinedFunction } from "../../outline.js";
import { holds } from "../../positions.js";
import { bare } from "../syntax/nodes.js";
import { parse } from "../syntax/parse.js";
import type { Node } from "../syntax/tree.js";
import { codeOf, type Source } from "./code.js";
import { componentOf, isComponent, mentionsInMarkup } from "./component.js";
import { directivesOf } from "./directives.js";
import { functionsIn } from "./functions.js";
import { linksOf, namesBoundBy, namespacesIn } from "./links.js";
import { moduleVariablesIn } from "./mentions.js";
import { topCodeOf } from "./statements.js";
import { spellingOf, wordsOf } from "./words.js";

/** Vue makes run-time code from the types that these are given. */
const READS_TYPES = /\bdefine(?:Props|Emits|Model)\s*</;

const repeatedIn = (names: readonly string[]): string[] =>
  names.toSorted().filter((name, at, all) => name === all[at - 1]);

/** Gives `undefined` for a file that cannot be read. */
export function outlineOf(text: string, path: string): Outline | undefined {
  const component = isComponent(path) ? componentOf(text, path) : undefined;
  const script = component?.script ?? text;
  const parsed = parse(script, component?.extension ?? path);
  if (parsed.status !== "parsed") return undefined;
  const { program, tokens } = parsed;
  const words = wordsOf(tokens);
  const { marks, pragmas } = directivesOf(parsed, script, words.spans);
  const moduleVariables = moduleVariablesIn(words.spellings);
  for (const name of namespacesIn(program.body)) moduleVariables.add(name);
  const source: Source = { ...words, tokens, marks, moduleVariables };

  const found = functionsIn(program);
  const top = topCodeOf(source, program.body, found, component?.instances ?? []);
  const inMarkup = component ? mentionsInMarkup(component.markup, moduleVariables) : [];
  const effects: Code[] = [
    ...pragmas.map((each) => ({ text: each, mentions: each.match(/[\w$]+/g) ?? [] })),
    ...top.effects,
  ];
  if (component) effects.push({ text: component.markup, mentions: inMarkup });
  if (component && READS_TYPES.test(script)) {
    const types = tokens.filter(
      (token) => token.erased && token.kind !== "terminator" && !found.some(({ node }) => holds(node, token)),
    );
    effects.push({ text: types.map(spellingOf).join(" "), mentions: [] });
  }

  const jsx = pragmas.filter((each) => each.includes("@jsx")).join();
  const functions = found.map(({ node, whole, name, calledAs, wholeThis }) => {
    const code = codeOf(source, whole, { isFunction: true, wholeThis });
    const { start, end } = bare(node.body);
    // Any function of a component may change what its template calls.
    const mentions = [...code.mentions, ...inMarkup];
    return {
      name,
      span: { start: whole.start, end: whole.end },
      body: { start, end },
      text: jsx + code.text,
      tokens: code.tokens,
      mentions,
      calledAs,
    } satisfies OutlinedFunction;
  });

  const bound = program.body.flatMap(namesBoundBy);
  const listed = program.body.flatMap((node) =>
    node.type === "ExportNamedDeclaration" && !node.typeOnly && !node.source
      ? node.specifiers.flatMap(({ typeOnly, local }) => (typeOnly ? [] : local))
      : [],
  );
  const inTypes = once(() => new Set(tokens.filter(({ inType }) => inType).map((token) => token.text)));
  const inValues = once(
    () => new Set([...functions, ...top.declarations, ...effects].flatMap(({ mentions }) => mentions)),
  );
  const isType = (name: string): boolean =>
    inTypes().has(name) && !(bound.includes(name) && (inValues().has(name) || listed.includes(name)));
  const links = linksOf(source, program.body, isType);
  for (const [local, name] of links.exported)
    for (const { calledAs } of functions) if (calledAs.includes(local)) calledAs.push(name, `.${name}`);
  // With any of these the file may fail to load.
  const clashes = [
    ...repeatedIn(bound),
    ...repeatedIn(links.exports),
    ...links.exported.flatMap(([local]) => (bound.includes(local) ? [] : local)),
  ];
  if (clashes.length > 0) effects.push({ text: `clashes ${clashes}`, mentions: [] });

  const standIns = new Map<Node, string>(
    [...found.map(({ whole }) => whole), ...top.unreported].map((node) => [node, ""]),
  );
  for (const { node, whole, innerName } of found) if (whole === node && !innerName) standIns.set(node, "f");
  const reported = top.reported.map((node) => codeOf(source, node, { standIns }));
  const isModule = links.wiring.length + links.exports.length > 0;
  return {
    functions: functions.map((each) => ({ ...each, calledAs: [...new Set(each.calledAs)] })),
    topLevel: {
      text: [...reported.map((code) => code.text), ...(component ? [component.markup] : [])].join("\n"),
      tokens: [...reported.flatMap((code) => code.tokens), ...(component?.tokens ?? [])].sort(
        (a, b) => a.start - b.start,
      ),
    },
    declarations: [...top.declarations, ...links.declarations],
    effects: {
      text: effects.map((code) => code.text).join("\n"),
      mentions: [...new Set(effects.flatMap((code) => code.mentions))],
    },
    wiring: [...(isModule ? ["module"] : []), ...links.wiring, ...top.wiring].join("\n"),
    imports: links.imports,
    exports: links.exports,
  };
}
