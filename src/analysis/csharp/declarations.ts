// The types of a C# file and their members. What is inside a member stays a run of tokens.

import type { CodeFile } from "../language.js";
import { positionsIn, type Span, type Unreadable } from "../positions.js";
import { behindTypeArguments, type Run, split } from "./token-runs.js";
import { type Token, tokenize } from "./tokens.js";

export interface Attribute {
  /** With no namespace, and no `Attribute` at its end. */
  name: string;
  args: Run[];
  start: number;
  arm: number;
}

interface Declaration extends Span {
  name: string;
  /** Where the name stands. */
  offset: number;
  arm: number;
  attributes: Attribute[];
  /** The words before the name: modifiers, and a member's type. */
  before: string[];
}

export interface Member extends Declaration {
  type: Type;
  /** Only of a method or a constructor. */
  parameters: Run[] | undefined;
  /** What is in its braces, or behind its `=>` or `=`. */
  body: Run;
  /** The body is an expression, and not statements. */
  isExpression: boolean;
}

export interface Type extends Declaration {
  /** As the runtime spells it: `Shop.Outer+Inner`. */
  fullName: string;
  isGeneric: boolean;
  unit: Unit;
  outer: Type | undefined;
  bases: string[];
  members: Member[];
}

export interface Unit extends CodeFile {
  status: "parsed";
  /** Nested ones too. */
  types: Type[];
  /** The classes whose members it may call by their bare names. */
  staticUsings: string[];
}

const TYPE_KEYWORD = /^(?:class|struct|record|interface|enum)$/;
const MODIFIER =
  /^(?:public|private|protected|internal|static|async|virtual|override|abstract|sealed|readonly|new|partial|extern|unsafe|const|ref|required|file)$/;

/** The last word of a name such as `global::Shop.Base<T>(1)`. */
function simpleName(run: Run): Token | undefined {
  const end = run.findIndex(({ kind, text }) => kind === "group" || text === "<");
  return (end < 0 ? run : run.slice(0, end)).findLast(({ kind }) => kind === "word");
}

function attributesIn({ inside }: Token): Attribute[] {
  return split(inside[1]?.text === ":" ? inside.slice(2) : inside).flatMap((run) => {
    const name = simpleName(run);
    const args = split(run.find(({ text }) => text === "(")?.inside ?? []);
    return name ? [{ name: name.text.replace(/(?<=.)Attribute$/, ""), args, start: name.start, arm: name.arm }] : [];
  });
}

/** Each ends with its `;`, or with its braces where no `=` or `=>` came before them. */
function declarationsIn(run: Run): Run[] {
  const found: Run[] = [];
  let [from, isAssigned] = [0, false];
  for (const [at, { text }] of run.entries()) {
    isAssigned ||= text === "=" || text === "=>";
    if (text !== ";" && (text !== "{" || isAssigned || run[at + 1]?.text === "=")) continue;
    found.push(run.slice(from, at + 1));
    [from, isAssigned] = [at + 1, false];
  }
  return found;
}

/** The name and parameters of a method in the tokens before its body. A tuple type has brackets too. */
export function signatureIn(head: Run): { name: Token; parameters: Run[] } | undefined {
  for (let at = 0; at < head.length; at = Math.max(at + 1, behindTypeArguments(head, at))) {
    const [name, list] = [head[at] as Token, head[behindTypeArguments(head, at + 1)]];
    if (name.kind === "word" && !MODIFIER.test(name.text) && list?.text === "(")
      return { name, parameters: split(list.inside) };
  }
  return undefined;
}

function declared(whole: Run, head: Run, name: Token): Declaration {
  return {
    name: name.text.replace(/^@/, ""),
    offset: name.start,
    arm: name.arm,
    start: (whole[0] as Token).start,
    end: (whole.at(-1) as Token).end,
    attributes: whole.slice(0, whole.indexOf(head[0] as Token)).flatMap(attributesIn),
    before: head.slice(0, head.indexOf(name)).map(({ text }) => text),
  };
}

export function readUnit(path: string, text: string): Unit | Unreadable {
  const tokenized = tokenize(text);
  if (tokenized.status !== "parsed") return tokenized;
  const positionOf = positionsIn(text);
  const lineAt = (offset: number): number => positionOf(offset).line;
  const { comments } = tokenized;
  const unit: Unit = { status: "parsed", path, text, comments, lineAt, types: [], staticUsings: [] };

  function visit(run: Run, given: string, outer: Type | undefined): void {
    let prefix = given;
    for (const whole of declarationsIn(run)) {
      const rest = whole.slice(whole.findIndex((token) => token.text !== "["));
      const opens = rest.findIndex((token) => /^(?:[{;=]|=>)$/.test(token.text));
      const [head, opener] = [rest.slice(0, opens), rest[opens] as Token];
      const words = head.map((token) => token.text);
      const keyword = words.findIndex((word, at) => !MODIFIER.test(word) && !TYPE_KEYWORD.test(words[at + 1] ?? ""));
      const typeName = TYPE_KEYWORD.test(words[keyword] ?? "") ? head[keyword + 1] : undefined;
      if (words[0] === "namespace") {
        const name = `${prefix}${words.slice(1).join("").replaceAll("@", "")}.`;
        if (opener.text === "{") visit(opener.inside, name, undefined);
        else prefix = name;
      } else if (!outer && words.includes("using")) {
        if (words.includes("static")) unit.staticUsings.push(simpleName(head)?.text ?? "");
      } else if (typeName?.kind === "word") {
        const declaration = declared(whole, head, typeName);
        const isGeneric = words[keyword + 2] === "<";
        const list = head.slice(0, words.includes("where") ? words.indexOf("where") : undefined);
        const colon = list.findIndex((token) => token.text === ":");
        const bases = colon < 0 ? [] : split(list.slice(colon + 1)).flatMap((base) => simpleName(base)?.text ?? []);
        const fullName = prefix + declaration.name;
        const type: Type = { ...declaration, fullName, isGeneric, unit, outer, bases, members: [] };
        unit.types.push(type);
        if (words[keyword] !== "enum") visit(opener.inside, `${type.fullName}+`, type);
      } else if (words[0] === "extension" && opener.text === "{") visit(opener.inside, prefix, outer);
      else if (outer) {
        const signature = signatureIn(head);
        const name = signature?.name ?? head.findLast(({ kind }) => kind === "word");
        if (!name) continue;
        const isExpression = opener.text !== "{";
        const body = isExpression ? rest.slice(opens + 1, -1) : opener.inside;
        const { parameters } = signature ?? {};
        outer.members.push({ ...declared(whole, head, name), type: outer, parameters, body, isExpression });
      }
    }
  }
  visit(tokenized.tokens, "", undefined);
  return unit;
}

export const membersOf = (types: readonly Type[]): Member[] => types.flatMap(({ members }) => members);

/** Whether a type derives from a class. An interface is known by the `I` that its name starts with. */
export const hasBaseClass = ({ bases }: Type): boolean => bases.some((name) => !/^I[A-Z]/.test(name));
