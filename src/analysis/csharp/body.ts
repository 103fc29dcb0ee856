// What a member does: its statements, the chains of calls in them, and what lies around each.
import type { Span } from "../positions.js";
import { type Member, signatureIn } from "./declarations.js";
import { behindTypeArguments, type Run, spelled, split } from "./token-runs.js";
import type { Token } from "./tokens.js";

export interface Handler {
  /** The exception's type and any `when` filter. */
  head: Run;
  block: Token;
}

export type Frame =
  | { sort: "if"; condition: Run; hasOther: boolean }
  | { sort: "try"; handlers: Handler[] }
  | { sort: "catch"; tried: Token }
  /** A `local` function, unlike a lambda, can be called from above the place where it stands. */
  | { sort: "loop" | "switch" | "function" | "local" | "dead" };

export interface Statement extends Span {
  run: Run;
  /** The outermost first. */
  frames: readonly Frame[];
}

export interface Link {
  name: string;
  typeArguments: Run;
  /** Absent where it is not called. */
  args: Run[] | undefined;
  start: number;
}

/** As in `cart.Total(1).Should().Be(2)`. One that starts with a literal or brackets has a first link with no name. */
export interface Chain extends Span {
  links: Link[];
  run: Run;
  statement: Statement;
  frames: readonly Frame[];
  isNew: boolean;
  /** It is a statement by itself, so nothing gets its value. */
  isDropped: boolean;
}

export interface Body {
  statements: Statement[];
  chains: Chain[];
}

const KEYWORD = /^(?:await|return|throw|new|in|is|as|not|and|or|out|ref|else|yield|case|when|async|static|var|using)$/;
const DEEPEST = 200;

/** The links from `from` on, and the index behind them. */
function linksAt(run: Run, from: number): [Link[], number] {
  const links: Link[] = [];
  for (let at = from; ; at++) {
    const { kind, text, start } = run[at] as Token;
    const behind = kind === "word" ? behindTypeArguments(run, at + 1) : at + 1;
    const typeArguments = run.slice(at + 2, behind - 1);
    const args = kind === "word" && run[behind]?.text === "(" ? split((run[behind] as Token).inside) : undefined;
    links.push({ name: kind === "word" ? text : "", typeArguments, args, start });
    const isPostfix = (index: number): boolean =>
      /^[([!]$/.test(run[index]?.text ?? "") ||
      (run[index]?.text === "?" && /^[.[]$/.test(run[index + 1]?.text ?? "")) ||
      (run[index]?.text === "{" && run[index + 1]?.text === ".");
    for (at = behind; isPostfix(at); ) at++;
    if (!/^(?:\.|::)$/.test(run[at]?.text ?? "") || run[at + 1]?.kind !== "word") return [links, at];
  }
}

export function bodyOf(member: Member): Body {
  const statements: Statement[] = [];
  const chains: Chain[] = [];

  function expression(run: Run, statement: Statement, outer: readonly Frame[]): void {
    let frames = outer;
    for (let at = 0; at < run.length; ) {
      const [token, before] = [run[at] as Token, run[at - 1]?.text];
      if (token.text === "=>") frames = [...outer, { sort: "function" }];
      if (token.text === ",") frames = outer;
      const isBlock =
        token.text === "{" && (before === "=>" || before === "delegate" || run[at - 2]?.text === "delegate");
      if (isBlock) block(token.inside, before === "=>" ? frames : [...frames, { sort: "function" }]);
      if (isBlock || token.kind === "mark" || KEYWORD.test(token.text)) {
        at++;
        continue;
      }
      const [links, end] = linksAt(run, at);
      const own = run.slice(at, end);
      const isNew = before === "new";
      const isDropped = own.length + Number(isNew) === statement.run.length && run === statement.run;
      const span = { start: token.start, end: (own.at(-1) as Token).end };
      chains.push({ ...span, links, run: own, statement, frames, isNew, isDropped });
      for (const { inside } of own) expression(inside, statement, frames);
      at = end;
    }
  }

  function simple(run: Run, frames: readonly Frame[]): void {
    if (run.length === 0) return;
    const statement = { run, frames, start: (run[0] as Token).start, end: (run.at(-1) as Token).end };
    statements.push(statement);
    expression(run, statement, frames);
  }

  /** Reads the statement at `at`, and gives the index behind it. */
  function statement(run: Run, at: number, frames: readonly Frame[]): number {
    const [first, second] = [run[at], run[at + 1]];
    if (!first || frames.length > DEEPEST) return run.length;
    const head = second?.text === "(" ? second.inside : undefined;
    const under = (frame: Frame, from: number): number => statement(run, from, [...frames, frame]);
    if (first.text === "{") block(first.inside, frames);
    if (/^(?:\{|finally|checked|unchecked|unsafe|else)$/.test(first.text) && !head) return at + 1;
    if (first.text === "await" && /^(?:using|foreach)$/.test(second?.text ?? "") && run[at + 2]?.text === "(")
      return at + 1;
    if (first.text === "do") return under({ sort: "loop" }, at + 1);
    if (first.text === "case" || (first.kind === "word" && second?.text === ":"))
      return run.findIndex(({ text }, index) => index > at && text === ":") + 1 || run.length;
    if (first.text === "try" && second) {
      const handlers: Handler[] = [];
      let end = at + 2;
      while (run[end]?.text === "catch") {
        const opens = run.findIndex(({ text }, index) => index > end && text === "{");
        if (opens < 0) break;
        handlers.push({ head: run.slice(end + 1, opens), block: run[opens] as Token });
        end = opens + 1;
      }
      block(second.inside, [...frames, { sort: "try", handlers }]);
      for (const handler of handlers) {
        const inHandler: Frame[] = [...frames, { sort: "catch", tried: second }];
        simple(handler.head, inHandler);
        block(handler.block.inside, inHandler);
      }
      return end;
    }
    if (head && /^(?:if|for|foreach|while|switch|using|lock|fixed)$/.test(first.text)) {
      simple([first, second as Token], frames);
      if (/^(?:using|lock|fixed)$/.test(first.text)) return statement(run, at + 2, frames);
      if (first.text !== "if") return under({ sort: first.text === "switch" ? "switch" : "loop" }, at + 2);
      const frame: Frame = { sort: "if", condition: head, hasOther: false };
      const end = under(spelled(head) === "false" ? { sort: "dead" } : frame, at + 2);
      frame.hasOther = run[end]?.text === "else";
      if (!frame.hasOther) return end;
      // Or a long chain of `else if` would count as deep nesting.
      return frames.at(-1)?.sort === "if" ? statement(run, end + 1, frames) : under(frame, end + 1);
    }
    let [end, isAssigned] = [at, /^(?:return|throw|await|new|yield)$/.test(first.text)];
    for (; end < run.length && run[end]?.text !== ";"; end++) {
      const { text, inside } = run[end] as Token;
      const signature = !isAssigned && (text === "{" || text === "=>") && signatureIn(run.slice(at, end));
      const isFunction = signature && signature.name !== first && !run.slice(at, end).some((it) => it.text === "new");
      if (isFunction && text === "=>") return under({ sort: "local" }, end + 1);
      if (isFunction) {
        block(inside, [...frames, { sort: "local" }]);
        return end + 1;
      }
      isAssigned ||= /=$|^(?:switch|with|is)$/.test(text);
    }
    simple(run.slice(at, end), frames);
    return end + 1;
  }

  function block(run: Run, frames: readonly Frame[]): void {
    let inner = frames;
    for (let at = 0; at < run.length; ) {
      const first = run[at] as Token;
      // A local function may stand behind the return, and so may the next case of a switch.
      const isEnd = first.text === "return" && first.arm === member.arm && frames.at(-1)?.sort !== "switch";
      at = statement(run, at, inner);
      if (isEnd) inner = [...frames, { sort: "dead" }];
    }
  }

  if (member.isExpression) simple(member.body, []);
  else block(member.body, []);
  return { statements, chains };
}

export const isDead = ({ frames }: Pick<Statement, "frames">): boolean =>
  frames.some(({ sort }, index) => sort === "dead" && frames[index + 1]?.sort !== "local");

/** Whether it is reached once whenever its member runs to the end. */
export const isStraight = ({ frames }: Pick<Statement, "frames">): boolean =>
  frames.every(({ sort }) => sort === "try");

export const within = (outer: Span, { start }: Pick<Span, "start">): boolean =>
  outer.start <= start && start < outer.end;
