// The public methods of a source, held against the calls of them in its tests. Both are matched by name alone.

import { type CalledFacts, type CallFacts, type SourceFacts, UNREACHABLE } from "../../source-rules.js";
import type { Body, Chain, Link } from "../body.js";
import type { Member, Unit } from "../declarations.js";
import { hasBaseClass, membersOf } from "../declarations.js";
import type { Reader } from "../follow.js";
import { frameworkOf } from "../tests.js";
import { flat, has, isLiteral, numberOf, type Run, spelled } from "../token-runs.js";
import { expectsException } from "./asserting.js";
import { titleOf } from "./rule.js";

/** Guards that few teams test one by one, and stubs. */
const ROUTINE = /^(?:ArgumentNull|ObjectDisposed|NotImplemented|NotSupported|PlatformNotSupported)Exception$/;

function expectsError(test: Member): boolean {
  const words = /Throw|Exception|^catch$|^Catch/;
  return expectsException(test) || has(test.body, words) || /throw|exception/i.test(titleOf(test));
}

function throwsAt({ statements }: Body): number | undefined {
  const isProvokable = (run: Run): boolean =>
    run[0]?.text === "throw" && run[1]?.text === "new" && !has(run, ROUTINE) && !UNREACHABLE.test(spelled(run));
  return statements.find(
    ({ run, frames }) => isProvokable(run) && frames.length > 0 && frames.every(({ sort }) => sort === "if"),
  )?.start;
}

function limitsIn({ parameters = [], body, type }: Member): ReturnType<CalledFacts["limits"]> {
  const names = parameters.map(
    (run) => run[(run.findIndex(({ text }) => text === "=") + 1 || run.length + 1) - 2]?.text,
  );
  const constant = (name: string): Run | undefined =>
    type.members.find((member) => member.name === name && member.before.includes("const"))?.body;
  const code = spelled(body);
  const runs = [body, ...flat(body).map(({ inside }) => inside)];
  return runs.flatMap((run) =>
    run.flatMap(({ text, start }, at) => {
      const [before, left, right, behind] = [run[at - 2], run[at - 1], run[at + 1], run[at + 2]];
      const isAlone = [before, behind].every((it) => !it || /^(?:&&|\|\||[?;=,]|=>|return)$/.test(it.text));
      if (!/^[<>]=?$/.test(text) || !left || !right || !isAlone) return [];
      const [variable, other] = names.includes(left.text) ? [left, right] : [right, left];
      const [index, limit] = [names.indexOf(variable.text), numberOf(constant(other.text) ?? [other])];
      if (index < 0 || limit === undefined) return [];
      const isChanged = new RegExp(
        String.raw`\b${variable.text} (?:[-+*/%]?= |\+\+|--)|(?:\+\+|--|ref) ${variable.text}\b`,
      );
      return isChanged.test(code) ? [] : [{ index, limit, offset: start }];
    }),
  );
}

function choicesIn({ body }: Member): { choices: number; complexity: number } {
  const tokens = flat(body);
  const choices = tokens.filter(({ text }) => text === "if" || text === "case").length;
  const others = tokens.filter(({ text }) => /^(?:&&|\|\||\?\?|catch|for|foreach|while)$/.test(text)).length;
  return { choices, complexity: 1 + choices + others };
}

interface Use {
  member: Member;
  chain: Chain;
  link: Link;
}

function callFacts({ member, chain, link: { args = [] } }: Use, method: Member): CallFacts {
  const shift = method.parameters?.[0]?.[0]?.text === "this" && args.length < method.parameters.length ? 1 : 0;
  const isNamed = args.some((arg) => arg[1]?.text === ":");
  return {
    expectsError: () => expectsError(member),
    numberAt: (index) =>
      !isNamed && isLiteral(args[index - shift]) ? (numberOf(args[index - shift]) ?? Number.NaN) : undefined,
    runsOnce: () =>
      !!frameworkOf(member) && member.parameters?.length === 0 && !chain.frames.some(({ sort }) => sort === "loop"),
  };
}

export function sourceFactsOf(source: Unit, units: readonly Unit[], { bodyOf }: Reader): SourceFacts {
  const testTypes = units.flatMap(({ types }) => types);
  const usesIn = (members: readonly Member[]): Use[] =>
    members.flatMap((member) =>
      bodyOf(member).chains.flatMap((chain) => chain.links.map((link) => ({ member, chain, link }))),
    );
  const [own, ofTests] = [membersOf(source.types), membersOf(testTypes)];
  const [inner, uses] = [usesIn(own), usesIn(ofTests)];
  // Which overload a call means takes a compiler to tell.
  const methods = own.filter(
    ({ name, parameters, before, type }) =>
      parameters &&
      name !== type.name &&
      before.some((word) => word === "public" || word === "internal") &&
      [...own, ...ofTests].filter((other) => other.name === name).length === 1,
  );
  const callers = new Set<Member>();
  const called = methods.flatMap((method): CalledFacts[] => {
    const { name, offset } = method;
    const mentions = uses.filter(({ link }) => link.name === name);
    const calls = mentions.filter(({ link }) => link.args);
    if (calls.length === 0) return [];
    for (const { member } of calls) callers.add(member);
    const { choices, complexity } = choicesIn(method);
    const isPartial = method.type.before.includes("partial");
    return [
      {
        name,
        offset,
        complexity,
        calls: calls.map((use) => callFacts(use, method)),
        isOnlyDirect: calls.length === mentions.length && !isPartial && !inner.some(({ link }) => link.name === name),
        throwsAt: () => throwsAt(bodyOf(method)),
        limits: () => limitsIn(method),
        hasLoop: () => has(method.body, /^(?:for|foreach|while)$/),
        choices: () => choices,
      },
    ];
  });
  const ownNames = new Set(own.map(({ name }) => name));
  return {
    file: source,
    called,
    // A class that derives from another is also called through that one, and a test class may inherit tests.
    hasOtherWays: [...source.types, ...testTypes].some(hasBaseClass),
    expectedErrors() {
      const expecting = ofTests.filter(expectsError);
      const isAttributed = (member: Member): boolean =>
        callers.has(member) || uses.some((use) => use.member === member && ownNames.has(use.link.name));
      const isInherited = testTypes.some(({ bases }) => bases.some((it) => /Tests?(?:Base)?$/.test(it)));
      if (isInherited || !expecting.every(isAttributed)) return "unattributed";
      return expecting.length > 0 ? "attributed" : "none";
    },
  };
}
