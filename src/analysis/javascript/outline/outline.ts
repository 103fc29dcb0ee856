// The outline of a JavaScript, TypeScript, Vue or Svelte file. Frozen: see ../../outline.ts.
import type { Code, Outline, OutlinedFunction } from "../../outline.js";
import { holds, type Span } from "../../positions.js";
import { bare } from "../syntax/nodes.js";
import { parse } from "../syntax/parse.js";
import type { Node, Pattern } from "../syntax/tree.js";
import { codeOf, type Source } from "./code.js";
import { componentOf, isComponent, mentionsInMarkup } from "./component.js";
import { directivesOf } from "./directives.js";
import { functionsIn } from "./functions.js";
import { linksOf } from "./links.js";
import { mentionCollector, moduleVariablesIn } from "./mentions.js";
import { topCodeOf } from "./statements.js";
import { spellingOf, wordsOf } from "./words.js";

/** Vue makes run-time code from the types that these are given. */
export const READS_TYPES = /\bdefine(?:Props|Emits|Model)\s*</;

const spanOf = ({ start, end }: Span): Span => ({ start, end });

function mayThrow(pattern: Pattern): boolean {
  if (pattern.type === "RestElement") return mayThrow(pattern.argument);
  if (pattern.type !== "AssignmentPattern") return pattern.type !== "Identifier";
  return mayThrow(pattern.left) || /^(?:Call|Member|New)Expression$/.test(bare(pattern.right).type);
}

function mentionsOf(pieces: readonly Code[]): Set<string> {
  const all = new Set<string>();
  for (const { mentions } of pieces) for (const mention of mentions) all.add(mention);
  return all;
}

/** Gives `undefined` for a file that cannot be read. */
export function outlineOf(text: string, path: string): Outline | undefined {
  const component = isComponent(path) ? componentOf(text, path) : undefined;
  const script = component?.script ?? text;
  const parsed = parse(script, component?.extension ?? path);
  if (parsed.status !== "parsed") return undefined;
  const { program, tokens } = parsed;
  const { spans, spellings } = wordsOf(tokens);
  const { marks, pragmas } = directivesOf(parsed, script, spans);
  const moduleVariables = moduleVariablesIn(program.body, spellings);
  const source: Source = { spans, spellings, tokens, marks, moduleVariables, printed: new Set() };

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
  const functions = found.map(({ node, whole, name, wholeThis }): OutlinedFunction => {
    const code = codeOf(source, whole, { collector: mentionCollector(source, true, wholeThis) });
    // Any function of a component may change what its template calls.
    const mentions = component ? [...code.mentions, ...inMarkup] : code.mentions;
    const span = spanOf(whole);
    const body = spanOf(bare(node.body));
    const isExpression = node.body.type !== "BlockStatement";
    const mayThrowOnEntry = node.params.some(({ pattern }) => mayThrow(pattern));
    return { name, span, body, isExpression, mayThrowOnEntry, text: jsx + code.text, tokens: code.tokens, mentions };
  });
  // A function that is turned into text, as for a worker, runs where no coverage tool sees it.
  effects.push(...functions.filter(({ name }) => source.printed.has(name)));

  const links = linksOf(source, program.body, mentionsOf([...functions, ...top.declarations, ...effects]));
  if (links.clashes.length > 0) effects.push({ text: `clashes ${links.clashes}`, mentions: [] });

  const standIns = new Map<Node, string>(
    [...found.map(({ whole }) => whole), ...top.unreported].map((node) => [node, ""]),
  );
  for (const { node, whole, wrapper } of found) if (whole === node && !wrapper) standIns.set(node, "f");
  const topTexts: string[] = [];
  const topTokens: Span[] = [];
  for (const node of top.reported) {
    const code = codeOf(source, node, { standIns });
    topTexts.push(code.text);
    for (const token of code.tokens) topTokens.push(token);
  }
  if (component) topTexts.push(component.markup);
  const isModule = links.wiring.length + links.exports.length > 0;
  return {
    functions,
    topLevel: {
      text: topTexts.join("\n"),
      tokens: component ? topTokens.concat(component.tokens).sort((a, b) => a.start - b.start) : topTokens,
    },
    declarations: [...top.declarations, ...links.declarations],
    effects: {
      text: effects.map((code) => code.text).join("\n"),
      mentions: [...mentionsOf(effects)],
    },
    wiring: [...(isModule ? ["module"] : []), ...links.wiring, ...top.wiring].join("\n"),
    imports: links.imports,
    exports: links.exports,
  };
}
